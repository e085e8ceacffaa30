import { parseContent } from "../../../flow/content/parse.ts";
import { assumeEvent } from "../../../flow/events/event.ts";
import { getField, type Json } from "../../../flow/json.ts";
import { CONFIDENTIALITIES, confidentialityOf } from "../../../flow/label.ts";
import { type Amount, parseAmount } from "../../../flow/types/amount.ts";
import type { Services } from "../../core/index.ts";
import { isErasure, kept } from "../../core/index.ts";
import { Bitmap, findAmountArgument } from "../../worker/index.ts";
import { AmountList } from "./amount-list.ts";

const PAGE_CALLS = 256;
/** So that Postgres fetches some pages while another is checked. The embedded database shares the gate's thread. */
const PAGES_AT_ONCE = 4;
const MOST_AWAITED = 2048;

/** A value passed by handle is stored as it entered, which may be the text of a record. */
export function amountIn(argument: Json, fields: readonly string[] = []): Amount | undefined {
  const content = fields.reduce<Json>((record, name) => getField(record, name) ?? null, argument);
  return parseAmount(content) ?? parseAmount(parseContent("yaml", content) ?? null);
}

/** The amounts of the calls that have been read from the vault. Being content, they are kept in memory alone. */
export class Amounts {
  read = new Bitmap();
  readonly byLevel = new Map(CONFIDENTIALITIES.map((level) => [level, new Bitmap()]));
  readonly byCurrency = new Map<string, AmountList>();
  #erasures = 0;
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

  /** Events that have lost content. What is left of them is read again when it is next asked for. */
  forget(ranges: readonly (readonly [first: number, last: number])[]): void {
    const erased = new Bitmap();
    for (const [first, last] of ranges) for (let index = first; index <= last; index++) erased.add(index);
    this.#erasures++;
    this.read = this.read.without(erased);
    for (const amounts of this.byCurrency.values()) amounts.remove(erased);
  }

  async #readAll(services: Services, unread: number[]): Promise<void> {
    const readPages = async () => {
      while (unread.length > 0) await this.#read(services, unread.splice(0, PAGE_CALLS));
    };
    await Promise.all(Array.from({ length: services.database.embedded ? 1 : PAGES_AT_ONCE }, readPages));
  }

  async #read(services: Services, indexes: readonly number[]): Promise<void> {
    const { log, gate } = services;
    const erasures = this.#erasures;
    const wanted = (await log.leaves(indexes)).map(assumeEvent).flatMap((event) => {
      const argument = event.type === "call.decided" && findAmountArgument(gate.governance, event.body);
      return argument ? { at: event.index, ...argument } : [];
    });
    const openings = await log.content(wanted);
    if (erasures !== this.#erasures) return this.#read(services, indexes);
    for (const { at: call, commitment, fields, label } of wanted) {
      // Two pages may have asked for it at once.
      if (this.read.has(call)) continue;
      this.byLevel.get(confidentialityOf(label))?.add(call);
      const amount = amountIn((openings.get(commitment)?.content ?? null) as Json, fields);
      if (!amount) continue;
      const amounts = this.byCurrency.get(amount.currency) ?? new AmountList();
      amounts.add(call, amount.value);
      this.byCurrency.set(amount.currency, amounts);
    }
    for (const index of indexes) this.read.add(index);
  }
}

export const amountCache = kept(({ log }) => {
  const amounts = new Amounts();
  log.subscribe((leaves) => {
    const erasures = leaves.filter(({ entry }) => isErasure(entry)).map(assumeEvent);
    for (const { type, body } of erasures) if (type === "content.erased") amounts.forget(body.events);
  });
  return amounts;
});
