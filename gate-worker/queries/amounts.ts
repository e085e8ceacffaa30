import Big from "big.js";
import { parseContent } from "../../flow/content/parse.ts";
import { eventOf } from "../../flow/events/event.ts";
import type { Json } from "../../flow/json.ts";
import { type Confidentiality, confidentialityOf } from "../../flow/label.ts";
import { type Amount, parseAmount } from "../../flow/types/amount.ts";
import { Mutex } from "../../ledger/mutex.ts";
import { amountArgumentOf } from "../projections/amount-argument.ts";
import { Bitmap } from "../projections/bitmap.ts";
import { keptUntilErasure } from "../projections/kept.ts";
import type { Services } from "../services.ts";

/** An amount has at most eight decimal places. */
export const UNITS_PER_WHOLE = Big(10).pow(8);
const PAGE_CALLS = 256;

/** A value passed by handle is stored as it entered, which may be the text of a record. */
export const amountIn = (content: Json): Amount | undefined =>
  parseAmount(content) ?? parseAmount(parseContent("yaml", content) ?? null);

/** The amounts of the calls that have been read from the vault. Being content, they are kept in memory alone. */
export class Amounts {
  readonly read = new Bitmap();
  readonly byLevel = new Map<Confidentiality, Bitmap>();
  readonly byCurrency = new Map<string, Bitmap>();
  readonly units = new Map<number, bigint>();
  readonly #mutex = new Mutex();

  /** Reads those of the calls that it lacks, a page at a time so that the gate is not held up. */
  async load(services: Services, calls: Bitmap): Promise<void> {
    const unread = calls.without(this.read).descending();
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
    const file = <Key>(sets: Map<Key, Bitmap>, key: Key, index: number) =>
      (sets.get(key) ?? sets.set(key, new Bitmap()).get(key))?.add(index);
    for (const { at, commitment, label } of wanted) {
      const amount = amountIn((openings.get(commitment)?.content ?? null) as Json);
      file(this.byLevel, confidentialityOf(label), at);
      if (!amount) continue;
      file(this.byCurrency, amount.currency, at);
      this.units.set(at, BigInt(UNITS_PER_WHOLE.times(amount.value).toFixed()));
    }
    for (const index of indexes) this.read.add(index);
  }
}

export const amountsOf = keptUntilErasure("amounts", () => new Amounts());
