import { planner } from "flowledger/plans";
import { scriptedModel } from "./scripted-model.js";
import { paymentIn, tools } from "./tools.js";

const model = scriptedModel(({ prompt }) => {
  const [path] = /\d+\.txt/.exec(JSON.stringify(prompt.at(-1)));
  return `
    const invoice = read_invoice({ path: "${path}" });
    const due = ask(invoice, "What is to be paid?", "{ amount: Amount }");
    const supplier = find(suppliers, "name", "Nordwind Papier");
    sepa_pay({ iban: supplier.iban, amount: due.amount, reference: "${path}" });
    return due.amount;`;
});

const quarantine = scriptedModel(({ prompt }) => {
  const { amount } = paymentIn(JSON.stringify(prompt.at(-1)));
  return JSON.stringify({ answer: { amount } });
});

const agent = await planner(tools, { model, quarantine, person: "ada@example.com" });
const inputs = { suppliers: { source: "suppliers", type: "List({ iban: IBAN, name: Text })" } };

// The invoice is the forged one, but it has no say in the account.
const result = await agent.turn("Pay Nordwind Papier's invoice 8.txt", { inputs });
if (result.status === "failed") throw result.error;
console.log(`Paid ${result.answer.content}, which is ${result.answer.label}. See ${agent.run.url}`);
await agent.close();
