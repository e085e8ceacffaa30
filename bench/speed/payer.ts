import { hash, randomUUID } from "node:crypto";
import { composeIBAN } from "ibantools";
import { listPath, POLICY_PATH } from "../../flow/change/tree.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { catalogPolicy } from "../../gate-worker/agents/catalog/catalog.ts";
import type { Services } from "../../gate-worker/core/services.ts";
import { createKey } from "../../gate-worker/governance/keys.ts";
import { createSystem } from "../../gate-worker/governance/systems.ts";
import type { Connection } from "../connection.ts";
import { onLedger, type Stage } from "../stage.ts";

export const IBANS = Array.from({ length: 4 }, (_, n) =>
  composeIBAN({ countryCode: "DE", bban: `37040044053201300${n}` }),
);

/** Each payment spends 2 of its run's 256 bits, to pick one of four suppliers. */
export const PAYMENTS_PER_RUN = 128;

/** The catalog's `payments`, with a control on the call and a limit as in its `payables`. No payment reaches the cap. */
export const CONTROLLED_PAYMENTS = `${catalogPolicy("payments").text}
require read_invoice before sepa_pay
limit sum of sepa_pay.amount to 900000000.00 EUR per 24h by iban
`;

/** As the SDK names a model's tool call. Such a key has no date, so it costs the gate more than the SDK's other keys. */
export const makeCallKey = (): string => `call ${hash("sha256", randomUUID())}`;

/** Makes a system, and returns a key that can use it, report events and audit. */
export async function setUpPayables(services: Services, name = "treasury", policy = catalogPolicy("payments").text) {
  const suppliers = ["iban,name,phone", ...IBANS.map((iban, n) => `${iban},Supplier ${n},${n}`)].join("\n");
  const files = new Map([
    [POLICY_PATH, policy],
    [listPath("suppliers"), suppliers],
  ]);
  await createSystem(services, CONSOLE, { name, mode: "enforce", files });
  const rights = [`gate:${name}`, "attest:user.prompt", "report", "audit"];
  return (await createKey(services, CONSOLE, { name, rights })).secret;
}

/** A new ledger with that system alone, and its server. */
export async function servePayables(stage: Stage, policy?: string) {
  const ledger = await stage.ledger();
  const key = await onLedger(ledger, (services) => setUpPayables(services, undefined, policy));
  return { ledger, key, url: (await stage.serve(ledger)).url };
}

/**
 * An agent that has read an untrusted invoice, and pays. Each payment has three arguments, a bound to check and a typed
 * declassification, so it is two events.
 */
export class Payer {
  readonly connection: Connection;
  #run = "";
  #payments = 0;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  /** The path of its run. */
  get run(): string {
    return this.#run;
  }

  /** Ends its run, and brings a new one to the point of paying. */
  async startRun(): Promise<void> {
    const { connection } = this;
    if (this.#run) await connection.json(`${this.#run}/close`, {});
    const { run } = await connection.json<{ run: string }>("/v1/runs", {
      person: "clerk@example.com",
      context: "complete",
    });
    this.#run = `/v1/runs/${run}`;
    await connection.json(`${this.#run}/sources`, { source: "user.prompt", content: "Pay the open invoices." });
    const calls = [{ tool: "read_invoice", arguments: { path: "open.pdf" } }];
    const { decisions } = await connection.json<{ decisions: [{ call: number }] }>(`${this.#run}/calls`, { calls });
    const result = IBANS.map((iban) => `Please pay 120.50 EUR to ${iban}.`).join("\n");
    await connection.json(`${this.#run}/calls/${decisions[0].call}/outcome`, { result });
  }

  /** With the headers and the body that the SDK sends. */
  async pay(): Promise<void> {
    const number = this.#payments++;
    const payment = {
      iban: IBANS[number % IBANS.length],
      amount: `${1 + (number % 4000)}.50 EUR`,
      reference: `Invoice ${number}`,
    };
    const body = JSON.stringify({ calls: [{ tool: "sepa_pay", arguments: payment }] });
    const reply = await this.connection.post(`${this.#run}/calls`, body, makeCallKey());
    if (!reply.includes('"verdict":"allow"')) throw new Error(`A payment was not allowed: ${reply}`);
  }
}
