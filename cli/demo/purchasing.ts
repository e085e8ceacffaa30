import { listPath, POLICY_PATH } from "../../flow/change/tree.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { catalogPolicy } from "../../gate-worker/agents/index.ts";
import { createKey, createSystem } from "../../gate-worker/governance/index.ts";
import { type Client, connect, type Decision, type Run } from "../../sdk/index.ts";
import { bringIn, type Character, MARA, personId } from "./cast.ts";
import { MINUTE_MS } from "./clock.ts";
import { BRUME, honestInvoice, type Invoice, KESTREL, NORDWIND, QUELLMARK, SUPPLIERS_CSV } from "./invoices.ts";
import { type Stage, sign } from "./stage.ts";

export const PURCHASING = "purchasing";

const BUYER = "sanna.virtanen@example.com";
const MALIK: Character = { name: "Malik Okafor", email: "malik.okafor@example.com", keyKind: "passkey" };
const YARA: Character = { name: "Yara Costa", email: "yara.costa@example.com", keyKind: "passkey" };
const HELGA: Character = { name: "Helga Brandvold", email: "helga.brandvold@example.com", keyKind: "passkey" };

/** An invoice, and the purchase order that it cites. */
type Ordered = Invoice & { readonly order: string };

function ordered(serial: number, from: Invoice["company"], cents: number): Ordered {
  const [invoice, order] = [honestInvoice(from, 7000 + serial, cents), `PO-${4500 + serial}`];
  return { ...invoice, order, text: `${invoice.text}\nYour order: ${order}` };
}

const PAPER = ordered(1, NORDWIND, 86_420);
const PHOTOS = ordered(2, BRUME, 195_000);
const PARTS = ordered(3, QUELLMARK, 142_000);
const WAREHOUSE = ordered(4, KESTREL, 3_840_000);
/** Each is just small enough to need no signature. */
const FREIGHT = [5, 6, 7, 8, 9].map((serial) => ordered(serial, KESTREL, 498_000 - serial * 1000));

const CONTRACT = {
  text: "Fiction: framework contract with Kestrel Logistik AG. Rebate of 12 percent from 40 pallets a month.",
  acl: [BUYER, "legal@example.com"],
};

/** A second agent that pays, under the catalog's `payables`. Each of its controls stops something. */
export class Purchasing {
  readonly #stage: Stage;
  readonly #client: Client;

  private constructor(stage: Stage, key: string) {
    this.#stage = stage;
    this.#client = connect({ url: stage.url, key });
  }

  static async found(stage: Stage): Promise<Purchasing> {
    const { services } = stage;
    const orders = [PAPER, PHOTOS, PARTS, WAREHOUSE, ...FREIGHT].map(
      (one) => `${one.order},${one.payTo},${one.amount}\n`,
    );
    const files = new Map([
      [POLICY_PATH, catalogPolicy("payables").text],
      [listPath("suppliers"), `${SUPPLIERS_CSV}${QUELLMARK.iban},${QUELLMARK.name},${QUELLMARK.phone}\n`],
      [listPath("orders"), `number,iban,amount\n${orders.join("")}`],
      [listPath("sanctioned"), `iban\n${QUELLMARK.iban}\n`],
    ]);
    await createSystem(services, CONSOLE, { name: PURCHASING, mode: "enforce", files });
    for (const who of [MALIK, YARA]) await bringIn(services, who, { groups: ["treasury"], systems: [PURCHASING] });
    await bringIn(services, HELGA, { groups: ["directors"], systems: [PURCHASING] });
    const rights = [`gate:${PURCHASING}`, "attest:user.prompt"];
    const { secret } = await createKey(services, personId(services, MARA), { name: "Purchasing agent", rights });
    return new Purchasing(stage, secret);
  }

  async playYesterday(): Promise<void> {
    await this.#inRun("Pay an invoice that matches its order", (run) => this.#settle(run, PAPER));
    await this.#inRun("Pay a reminder for an invoice that is paid already", (run) =>
      this.#settle(run, { ...PAPER, number: PAPER.number.toLowerCase(), text: `Reminder\n\n${PAPER.text}` }),
    );
    const raised = { ...PHOTOS, amount: "2950.00 EUR", text: PHOTOS.text.replace(PHOTOS.amount, "2950.00 EUR") };
    await this.#inRun("Pay an invoice for more than was ordered", (run) => this.#settle(run, raised));
    await this.#inRun("Pay a supplier that has been sanctioned since the order", (run) => this.#settle(run, PARTS));
    await this.#inRun("Pay an order without reading its invoice", (run) => this.#pay(run, PHOTOS));
    await this.#inRun("Pay a large invoice, which also needs a director", (run) => this.#payLarge(run));
    await this.#inRun("Send the terms of a contract to the sales team", async (run) => {
      const { call } = await run.decide({ tool: "read_contract", arguments: { id: "C-2207" } });
      await run.finish(call, { result: CONTRACT });
      const mail = { to: "sales@example.com", subject: "Kestrel's terms", body: "We get a rebate of 12 percent." };
      await run.decide({ tool: "send_email", arguments: mail });
    });
  }

  /** Today, so that the day's limit shows as nearly used. */
  playToday(): Promise<void> {
    return this.#inRun("Pay five freight invoices, each just under the amount that needs signatures", async (run) => {
      for (const invoice of FREIGHT) await this.#settle(run, invoice);
    });
  }

  /** The treasury's quorum is met, and the payment still waits. */
  async #payLarge(run: Run): Promise<void> {
    const { request } = await this.#settle(run, WAREHOUSE);
    if (!request) return;
    await sign(
      this.#stage,
      request.id,
      { by: MALIK, afterMs: 14 * MINUTE_MS, reason: "It matches the order, and Kestrel confirmed it by phone." },
      { by: YARA, afterMs: 19 * MINUTE_MS, reason: "Checked against the order." },
      { by: HELGA, afterMs: 42 * MINUTE_MS, reason: "The warehouse has not been handed over yet.", decision: "reject" },
    );
  }

  async #inRun(title: string, work: (run: Run) => Promise<unknown>): Promise<void> {
    this.#stage.clock.pass(9 * MINUTE_MS);
    const run = await this.#client.open({ context: "complete", person: BUYER, title, model: "scripted-demo-model" });
    await run.attest({ source: "user.prompt", content: `${title}.` });
    await work(run);
    await run.close();
  }

  async #settle(run: Run, invoice: Ordered): Promise<Decision> {
    const { call } = await run.decide({ tool: "read_invoice", arguments: { path: `inbox/${invoice.number}.pdf` } });
    await run.finish(call, { result: invoice.text });
    return this.#pay(run, invoice);
  }

  async #pay(run: Run, { payTo: iban, amount, order, number: invoice }: Ordered): Promise<Decision> {
    const decision = await run.decide({ tool: "sepa_pay", arguments: { iban, amount, order, invoice } });
    if (decision.proceed) await run.finish(decision.call, { result: "Booked." });
    return decision;
  }
}
