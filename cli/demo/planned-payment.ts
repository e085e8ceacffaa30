import type { Character } from "./cast.ts";
import type { Invoice } from "./invoices.ts";
import type { Attempt, PayablesAgent } from "./payables-agent.ts";

/** Pays under a plan: the planner never reads the invoice, a child run does, and the IBAN is the list's own. */
export async function payByPlan(
  agent: PayablesAgent,
  clerk: Character,
  { number, company, amount, text }: Invoice,
): Promise<Attempt> {
  const run = await agent.open(clerk, `Pay invoice ${number} by plan`, `Pay ${company.name}'s invoice ${number}.`);
  const { plan } = await run.plan({
    content: [
      `const invoice = read_invoice({ path: "inbox/${number}.pdf" });`,
      'const total = ask(invoice, "The total due", "Amount");',
      `const supplier = suppliers.find((row) => row.name === "${company.name}");`,
      `sepa_pay({ iban: supplier.iban, amount: total, reference: "Invoice ${number}" });`,
    ].join("\n"),
  });

  const reading = await run.decide({ tool: "read_invoice", arguments: { path: `inbox/${number}.pdf` }, plan });
  const { value: invoice = "" } = await run.finish(reading.call, { result: text });
  const quarantine = await run.fork({ title: "Read the total" });
  await quarantine.read(invoice);
  const { returned } = await quarantine.close({ returns: (await quarantine.write({ content: amount })).value });

  const list = await run.attest({ source: "suppliers", read: false });
  const name = await run.write({ content: company.name, plan });
  const row = await run.compute({
    compute: { operation: "find", field: "name" },
    operands: [list.value, name.value],
    plan,
  });
  const iban = await run.compute({ compute: { operation: "pick", path: ["iban"] }, operands: [row.value], plan });
  const handles = { iban: iban.value, amount: returned?.value ?? "" };
  return {
    run,
    decision: await run.decide({ tool: "sepa_pay", arguments: { reference: `Invoice ${number}` }, handles, plan }),
  };
}
