import Big from "big.js";
import { parseContent } from "../../flow/content/parse.ts";
import { eventOf } from "../../flow/events/event.ts";
import type { Json } from "../../flow/json.ts";
import { CONFIDENTIALITIES, confidentialityOf } from "../../flow/label.ts";
import { type Amount, parseAmount } from "../../flow/types/amount.ts";
import { Mutex } from "../../ledger/mutex.ts";
import { amountArgumentOf } from "../projections/amount-argument.ts";
import { Bitmap } from "../projections/bitmap.ts";
import { keptUntilErasure } from "../projections/kept.ts";
import type { Services } from "../services.ts";

/** An amount has at most eight decimal places. */
export const UNITS_PER_WHOLE = Big(10).pow(8);
const PAGE_CALLS = 256;
const MOST_AWAITED = 2048;

/** A value passed by handle is stored as it entered, which may be the text of a record. */
export const amountIn = (content: Json): Amount | undefined =>
  parseAmount(content) ?? parseAmount(parseContent("yaml", content) ?? null);

export interface CallAmount {
  readonly call: number;
  readonly units: bigint;
}

/** The amounts of the calls that have been read from the vault. Being content, they are kept in memory alone. */
export class Amounts {
  readonly read = new Bitmap();
  readonly byLevel = new Map(CONFIDENTIALITIES.map((level) => [level, new Bitmap()]));
  readonly byCurrency = new Map<string, CallAmount[]>();
  readonly #mutex = new Mutex();
  #isFilling = false;

  /** Reads those of the calls that it lacks. Very many, as after a start, are read in the background. */
  async load(services: Services, calls: Bitmap): Promise<void> {
    const unread = calls.without(this.read);
    if (unread.count() <= MOST_AWAITED) return this.#readAll(services, unread.descending());
    if (this.#isFilling) return;
    this.#isFilling = true;
    this.#readAll(services, unread.descending())
      .catch((error) => services.logger.warn({ err: error }, "Reading amounts for totals was cut short"))
      .finally(() => (this.#isFilling = false));
  }

  /** A page at a time, so that the gate is not held up. */
  async #readAll(services: Services, unread: readonly number[]): Promise<void> {
    for (let first = 0; first < unread.length; first += PAGE_CALLS) {
      const page = unread.slice(first, first + PAGE_CALLS);
      await this.#mutex.run(() =>
        this.#read(
          services,
          page.filter((index) => !this.read.has(index)),
        ),
      );
    }
  }

  async #read({ log, gate }: Services, indexes: readonly number[]): Promise<void> {
    const wanted = (await log.leaves(indexes)).map(eventOf).flatMap((event) => {
      const argument = event.type === "call.decided" && amountArgumentOf(gate.governance, event.body);
      return argument ? { at: event.index, ...argument } : [];
    });
    const openings = await log.content(wanted);
    for (const { at: call, commitment, label } of wanted) {
      this.byLevel.get(confidentialityOf(label))?.add(call);
      const amount = amountIn((openings.get(commitment)?.content ?? null) as Json);
      if (!amount) continue;
      const sums = this.byCurrency.get(amount.currency) ?? [];
      sums.push({ call, units: BigInt(UNITS_PER_WHOLE.times(amount.value).toFixed()) });
      this.byCurrency.set(amount.currency, sums);
    }
    for (const index of indexes) this.read.add(index);
  }
}

export const amountsOf = keptUntilErasure("amounts", () => new Amounts());
