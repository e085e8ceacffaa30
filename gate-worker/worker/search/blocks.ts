import type { Confidentiality } from "../../../flow/label.ts";
import type { Turn } from "../turn.ts";
import { HeldKeys } from "./held-keys.ts";
import type { Holding } from "./holdings.ts";
import type { RowTokeniser } from "./tokens.ts";

// A row of `value_tokens` is about a block of 32 events. Beside each token stands a word with a bit for each event that
// holds it. Neighbours share most of their tokens, so the database's index gets a fraction of the entries that a row
// for each event would give it. A block can have several rows, which add up.
//
// A token is stored behind the number of its period. New entries thus land in one small part of the database's index,
// which stays in memory however long the log is. The price is that a search looks once into each period.

export const blockOf = (index: number): number => Math.floor(index / 32);
export const bitOf = (index: number): number => 1 << (index % 32);

/** 262,144 events. */
const PERIOD_BLOCKS = 8192;
/** As many as fit in a `bigint` before a token. After 2.4 billion events they are used again. */
const PREFIXES = 9000;

const periodOf = (block: number) => Math.floor(block / PERIOD_BLOCKS);
const prefixOf = (period: number) => (period % PREFIXES) + 1;

/** The same in SQL. */
export const PREFIX_OF_BLOCK = `(block / ${PERIOD_BLOCKS} % ${PREFIXES} + 1)`;

/** Those of the events from `first` up to but not including `until`. */
export function listPrefixes(first: number, until: number): number[] {
  const [from, to] = [periodOf(blockOf(first)), periodOf(blockOf(until - 1))];
  return Array.from({ length: Math.min(to - from + 1, PREFIXES) }, (_, place) => prefixOf(from + place));
}

/** Its arrays are as Postgres writes them. */
export type TokenRow = {
  readonly block: number;
  readonly level: string;
  readonly tokens: string;
  readonly holders: string;
};

export const listElements = (array: string): string[] => (array === "{}" ? [] : array.slice(1, -1).split(","));

/** By block, a word with the bits of these events. */
export function toWords(events: readonly number[]): Map<number, number> {
  const words = new Map<number, number>();
  for (const index of events) words.set(blockOf(index), (words.get(blockOf(index)) ?? 0) | bitOf(index));
  return words;
}

/** Takes these events out of rows that are not stored yet, so that the tokens which only they hold never are. */
export function withoutEvents(rows: readonly TokenRow[], events: readonly number[]): TokenRow[] {
  const gone = toWords(events);
  return rows.flatMap((row) => {
    const bits = gone.get(row.block);
    if (bits === undefined) return row;
    const words = listElements(row.holders).map((word) => Number(word) & ~bits);
    const tokens = listElements(row.tokens).filter((_, place) => words[place] !== 0);
    return tokens.length === 0 ? [] : { ...row, tokens: `{${tokens}}`, holders: `{${words.filter(Boolean)}}` };
  });
}

/** Makes the rows for holdings. In the order of their events, they take the fewest. */
export class TokenRows {
  readonly #tokenise: RowTokeniser;
  readonly #rows: TokenRow[] = [];
  readonly #levels = new Map<Confidentiality, HeldKeys>();
  #block = 0;

  constructor(tokenise: RowTokeniser) {
    this.#tokenise = tokenise;
  }

  add(holding: Holding): void {
    this.#enter(holding).add(holding, bitOf(holding.event.index));
  }

  /** Does most of the work of adding a holding that is this long text. */
  readAhead(holding: Holding, text: string, turn: Turn): Promise<void> {
    return this.#enter(holding).readAhead(text, turn);
  }

  #enter({ event, level }: Holding): HeldKeys {
    if (blockOf(event.index) !== this.#block) this.finish();
    this.#block = blockOf(event.index);
    const keys = this.#levels.get(level) ?? new HeldKeys();
    this.#levels.set(level, keys);
    return keys;
  }

  /** Ends the block at hand, and gives all rows so far. */
  finish(): readonly TokenRow[] {
    const block = this.#block;
    for (const [level, keys] of this.#levels) {
      const held = keys.take();
      if (held.size === 0) continue;
      const tokens = this.#tokenise([...held.keys()], String(prefixOf(periodOf(block))));
      this.#rows.push({
        block,
        level,
        tokens: `{${tokens}}`,
        holders: `{${JSON.stringify([...held.values()]).slice(1, -1)}}`,
      });
    }
    return this.#rows;
  }
}
