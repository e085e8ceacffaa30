import { CONFIDENTIALITIES } from "../../../../flow/label.ts";
import { Bitmap, type PaymentEntry, startOfPeriod } from "../../../worker/index.ts";

export interface Entry<Value> {
  readonly call: number;
  /** A place in `CONFIDENTIALITIES`. */
  readonly level: number;
  readonly value: Value;
}

/** A column's values for the calls of one period. */
export class Block<Value> {
  readonly period: number;
  readonly first: number;
  readonly until: number;
  /** They are only ever added to. */
  readonly entries: Entry<Value>[] = [];
  /** The calls whose values are all here. */
  read = new Bitmap();
  /** By level, the calls that have content, and those whose content is gone. */
  held = CONFIDENTIALITIES.map(() => new Bitmap());
  gone = CONFIDENTIALITIES.map(() => new Bitmap());
  /** Some of its content was erased, so it must not be used any more. */
  isForgotten = false;
  /** The outcomes in later periods that its values come from. */
  readonly #later: number[] = [];
  readonly #parse: (text: string) => Value;

  constructor(period: number, parse: (text: string) => Value) {
    [this.period, this.first, this.until] = [period, startOfPeriod(period), startOfPeriod(period + 1)];
    this.#parse = parse;
  }

  /** All the entries of some calls. Those in `asked` count as read even if they have none. */
  add(given: readonly PaymentEntry[], asked: readonly number[] = []): void {
    const unread = new Set(given.filter((entry) => entry[3] === "unread").map(([call]) => call));
    const [held, gone] = [this.held.map((): number[] => []), this.gone.map((): number[] => [])];
    for (const [call, at, level, values] of given) {
      // Two questions may have asked for it at once.
      if (values === "unread" || unread.has(call) || this.read.has(call)) continue;
      held[level]?.push(call);
      if (at >= this.until) this.#later.push(at);
      if (values === "gone") gone[level]?.push(call);
      else for (const text of values) this.entries.push({ call, level, value: this.#parse(text) });
    }
    const extend = (sets: Bitmap[], added: number[][]) =>
      sets.map((set, level) => (added[level]?.length ? set.or(Bitmap.of(added[level])) : set));
    [this.held, this.gone] = [extend(this.held, held), extend(this.gone, gone)];
    this.read = Bitmap.union([this.read, Bitmap.of(asked), ...this.held]);
  }

  /** Visits the entries whose call is wanted at their level. */
  forEach(wanted: readonly Bitmap[], visit: (entry: Entry<Value>) => void): void {
    const { first, until } = this;
    const levels = new Uint8Array(until - first);
    for (const [level, calls] of wanted.entries()) {
      const own = calls.between(first, until);
      for (let place = 0; place < own.length; place++) {
        const at = (own[place] as number) - first;
        levels[at] = (levels[at] as number) | (1 << level);
      }
    }
    for (const entry of this.entries) if ((levels[entry.call - first] as number) & (1 << entry.level)) visit(entry);
  }

  holdsAny(events: Bitmap): boolean {
    return events.count(this.first, this.until) > 0 || this.#later.some((at) => events.has(at));
  }
}
