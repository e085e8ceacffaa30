import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { Connection } from "../connection.ts";
import { IBANS, PAYMENTS_PER_RUN, Payer } from "../speed/payer.ts";

const PAUSE_MS = 10;
const FIRST_CONNECTIONS = 16;

export interface Wait {
  /** When the payment was sent, in milliseconds since 1970. */
  readonly at: number;
  readonly ms: number;
}

/**
 * Asks for a payment every 10 ms, whether or not the earlier ones were answered. A client that waited for each answer
 * would meet a stall of a second once, where a hundred agents would have met it.
 */
export class QuietAgent {
  readonly #url: string;
  readonly #key: string;
  #free: Connection[] = [];
  /** The run in use, and the next one, which is opened ahead of time. */
  #runs: Promise<string>[] = [];
  #payments = 0;

  constructor(url: string, key: string) {
    this.#url = url;
    this.#key = key;
  }

  /** The waits of the payments that were sent while `work` ran. Any reply but an allow is an error. */
  async payDuring(work: () => Promise<unknown>): Promise<Wait[]> {
    this.#free = await Promise.all(Array.from({ length: FIRST_CONNECTIONS }, () => this.#connect()));
    if (this.#runs.length === 0) this.#runs = [this.#openRun(), this.#openRun()];
    await Promise.all(this.#runs);
    const waits: Promise<Wait>[] = [];
    const start = performance.now();
    const over = work().then(() => true);
    do {
      while (waits.length * PAUSE_MS <= performance.now() - start) waits.push(this.#pay());
    } while (!(await Promise.race([over, setTimeout(waits.length * PAUSE_MS - (performance.now() - start))])));
    const [answered] = await Promise.all([Promise.all(waits), ...this.#runs]);
    for (const connection of this.#free) connection.close();
    return answered;
  }

  async #pay(): Promise<Wait> {
    const [at, start, number] = [Date.now(), performance.now(), this.#payments++];
    if (number > 0 && number % PAYMENTS_PER_RUN === 0) this.#runs = [...this.#runs.slice(1), this.#openRun()];
    const run = await this.#runs[0];
    const payment = { iban: IBANS[number % IBANS.length], amount: "120.50 EUR", reference: `Invoice ${number}` };
    const body = JSON.stringify({ calls: [{ tool: "sepa_pay", arguments: payment }] });
    const reply = await this.#use((connection) => connection.post(`${run}/calls`, body, randomUUID()));
    if (!reply.includes('"verdict":"allow"')) throw new Error(`A payment was not allowed: ${reply}`);
    return { at, ms: performance.now() - start };
  }

  #openRun(): Promise<string> {
    return this.#use(async (connection) => {
      const payer = new Payer(connection);
      await payer.startRun();
      return payer.run;
    });
  }

  async #use<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    let connection = this.#free.shift();
    while (connection?.isClosed) connection = this.#free.shift();
    connection ??= await this.#connect();
    const result = await work(connection);
    this.#free.push(connection);
    return result;
  }

  #connect(): Promise<Connection> {
    return Connection.open(this.#url, this.#key);
  }
}
