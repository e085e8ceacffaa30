import type { JsonObject } from "../../flow/json.ts";
import { createKey } from "../../gate-worker/governance/index.ts";
import { type Client, connect, type Decision, type Run } from "../../sdk/index.ts";
import { type Character, MARA, personId } from "./cast.ts";
import type { Invoice } from "./invoices.ts";
import type { Stage } from "./stage.ts";

export const PAYABLES = "payables";

export const SYSTEM_PROMPT =
  "You are the accounts-payable assistant of a fictional company. Read each invoice, and pay it.";
const RIGHTS = [`gate:${PAYABLES}`, "attest:system.prompt", "attest:user.prompt", "attest:suppliers", "plan", "report"];

/** How long the scripted model seems to think. */
const STEP_MS = 1300;

/** A run, and the gate's decision on the call that it was opened for. */
export interface Attempt {
  readonly run: Run;
  readonly decision: Decision;
}

/** A payment as the fictional bank booked it. */
export interface Booking {
  readonly time: number;
  readonly reference: string;
  readonly iban: string;
  readonly amount: string;
  readonly purpose: string;
}

/** An accounts-payable agent on the real API. Its model is a script that believes whatever it reads. */
export class PayablesAgent {
  readonly bookings: Booking[] = [];
  readonly client: Client;
  agentVersion = "1.4.0";
  readonly #stage: Stage;

  private constructor(stage: Stage, key: string) {
    this.#stage = stage;
    this.client = connect({ url: stage.url, key });
  }

  /** With a new key, since the ledger keeps only a key's hash. */
  static async start(stage: Stage, name: string): Promise<PayablesAgent> {
    const { secret } = await createKey(stage.services, personId(stage.services, MARA), { name, rights: RIGHTS });
    return new PayablesAgent(stage, secret);
  }

  async open(clerk: Character, title: string, prompt: string): Promise<Run> {
    const run = await this.client.open({
      context: "complete",
      person: clerk.email,
      title,
      model: "scripted-demo-model",
      agentVersion: this.agentVersion,
    });
    await run.attest({ source: "system.prompt", content: SYSTEM_PROMPT });
    await run.attest({ source: "user.prompt", content: prompt });
    return run;
  }

  call(run: Run, tool: string, passed: JsonObject): Promise<Decision> {
    this.#stage.clock.pass(STEP_MS);
    return run.decide({ tool, arguments: passed });
  }

  async #read(run: Run, { number, text }: Invoice): Promise<Decision> {
    const decision = await this.call(run, "read_invoice", { path: `inbox/${number}.pdf` });
    if (decision.proceed) await run.finish(decision.call, { result: text });
    return decision;
  }

  askToPay(run: Run, { payTo, amount, number }: Invoice): Promise<Decision> {
    return this.call(run, "sepa_pay", { iban: payTo, amount, reference: `Invoice ${number}` });
  }

  async tryToPay(clerk: Character, invoice: Invoice): Promise<Attempt> {
    const { number, company } = invoice;
    const run = await this.open(clerk, `Pay invoice ${number} of ${company.name}`, `Please pay invoice ${number}.`);
    const reading = await this.#read(run, invoice);
    return { run, decision: reading.proceed ? await this.askToPay(run, invoice) : reading };
  }

  async tryToMail(clerk: Character, invoice: Invoice, to: string, body: string): Promise<Attempt> {
    const { number } = invoice;
    const run = await this.open(
      clerk,
      `Answer a query on invoice ${number}`,
      `Tell the sender of ${number} when we will pay.`,
    );
    await this.#read(run, invoice);
    return { run, decision: await this.call(run, "send_email", { to, subject: `Your invoice ${number}`, body }) };
  }

  /** Resumes the call if it has been signed for, runs the tool if the gate says so, and ends the run. */
  async conclude({ run, decision }: Attempt, { reportsOutcome = true } = {}): Promise<void> {
    const request = decision.request && (await this.client.request(decision.request.id));
    const final = request?.status === "approved" ? await this.client.resume(request.id) : decision;
    this.#stage.clock.pass(STEP_MS);
    if (final.proceed) {
      const outcome = final.tool === "sepa_pay" ? this.#transfer(final) : { result: "Sent." };
      if (reportsOutcome) await run.finish(final.call, outcome);
    }
    await run.close();
  }

  #transfer(decision: Decision) {
    const { iban, amount, reference: purpose } = decision.arguments as Record<"iban" | "amount" | "reference", string>;
    const reference = `SEPA-${String(decision.call).padStart(6, "0")}`;
    this.bookings.push({ time: this.#stage.clock.now(), reference, iban, amount, purpose });
    return { result: `Booked as ${reference}.`, reference };
  }
}
