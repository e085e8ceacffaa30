import { and, sql } from "drizzle-orm";
import { isAnyOf } from "../../../db/is-any-of.ts";
import { valueTokens } from "../../../db/schema/forensics.ts";
import { workerPosition } from "../../../db/schema/projections.ts";
import { Bitmap } from "../projections/bitmap.ts";
import type { Queries } from "../projections/projection.ts";
import { bitOf, blockOf, listElements, listPrefixes, PREFIX_OF_BLOCK, type TokenRow, toWords } from "./blocks.ts";
import { TOKEN_DIGITS } from "./tokens.ts";

// The statements on `value_tokens`. Drizzle has no words for work on arrays, so most are SQL.

/** So few events are sooner read through than looked up by a token that many older ones hold. */
const FEW_EVENTS = 1024;
/** Postgres takes quadratic time in the number of keys to begin a scan of the index. */
const PERIODS_A_SCAN = 64;

export async function insertTokens(queries: Queries, rows: readonly TokenRow[]): Promise<void> {
  if (rows.length === 0) return;
  const column = (name: keyof TokenRow) => rows.map((row) => row[name]).join("\n");
  await queries.execute(sql`
    insert into value_tokens (block, level, tokens, holders)
    select block::bigint, level, tokens::bigint[], holders::int[] from unnest(
      string_to_array(${column("block")}::text collate "C", chr(10)),
      string_to_array(${column("level")}::text collate "C", chr(10)),
      string_to_array(${column("tokens")}::text collate "C", chr(10)),
      string_to_array(${column("holders")}::text collate "C", chr(10))
    ) given (block, level, tokens, holders)`);
}

/** What a search finds in these rows: the holders' word by block, level and token. */
function addUp(rows: readonly TokenRow[]): Map<string, number> {
  const held = new Map<string, number>();
  for (const { block, level, tokens, holders } of rows) {
    const words = listElements(holders);
    // A search reads only the first of two equal tokens.
    const firsts = new Map([...listElements(tokens).entries()].reverse().map(([place, token]) => [token, place]));
    for (const [token, place] of firsts) {
      const key = `${block} ${level} ${token}`;
      held.set(key, (held.get(key) ?? 0) | Number(words[place]));
    }
  }
  return held;
}

/** An array with other bounds or dimensions would pair a token with another word. */
const isMisleading = ({ tokens, holders }: TokenRow) =>
  ![tokens, holders].every((array) => /^\{[-\d,]*\}$/.test(array));

/** The events of a stretch for which a search finds other tokens in the table than these rows have. */
export async function compareTokens(queries: Queries, rows: readonly TokenRow[], first: number, until: number) {
  const stored = await queries.execute<TokenRow>(sql`
    select block::float8, level, tokens::text, holders::text from value_tokens
    where block between ${blockOf(first)} and ${blockOf(until - 1)}`);
  const differing = new Map(stored.filter(isMisleading).map(({ block }) => [block, -1]));
  const [found, expected] = [addUp(stored), addUp(rows)];
  for (const key of [...found.keys(), ...expected.keys()]) {
    const [block, bits] = [Number.parseInt(key, 10), (found.get(key) ?? 0) ^ (expected.get(key) ?? 0)];
    differing.set(block, (differing.get(block) ?? 0) | bits);
  }
  const stretch = Array.from({ length: until - first }, (_, place) => first + place);
  return stretch.filter((index) => ((differing.get(blockOf(index)) ?? 0) & bitOf(index)) !== 0);
}

/** Takes these events out of the index, and with them every token that no other event of their block holds. */
export async function clearTokens(queries: Queries, events: readonly number[]): Promise<void> {
  const gone = toWords(events);
  if (gone.size === 0) return;
  const blocks = [...gone.keys()];
  await queries.execute(sql`
    update value_tokens set (tokens, holders) = (
      select coalesce(array_agg(token), '{}'), coalesce(array_agg(holder & ~gone.bits), '{}')
      from unnest(tokens, holders) held (token, holder) where holder & ~gone.bits <> 0
    )
    from unnest(${sql.param(blocks)}::bigint[], ${sql.param([...gone.values()])}::int[]) gone (block, bits)
    where value_tokens.block = gone.block`);
  await queries.delete(valueTokens).where(and(isAnyOf(valueTokens.block, blocks), sql`${valueTokens.tokens} = '{}'`));
}

/** Unless the worker has passed the erasure. It has then indexed what is left of these events, which must stay. */
export function clearAheadOfWorker(queries: Queries, events: readonly number[], erasure: number): Promise<void> {
  return queries.transaction(async (transaction) => {
    const [position] = await transaction.select({ size: workerPosition.size }).from(workerPosition).for("update");
    if ((position?.size ?? 0) <= erasure + 1) await clearTokens(transaction, events);
  });
}

/** A row for each level, with the blocks that hold one of the tokens and the word of each. */
function selectWords(queries: Queries, tokens: readonly string[], first: number, until: number) {
  const shift = sql.raw(`${10 ** TOKEN_DIGITS}`);
  const stored = sql`${sql.raw(PREFIX_OF_BLOCK)} * ${shift} + token`;
  const prefixes = listPrefixes(first, until);
  const scans = [];
  for (let at = 0; at < prefixes.length; at += PERIODS_A_SCAN)
    scans.push(`{${prefixes.slice(at, at + PERIODS_A_SCAN)}}`);
  // Each condition can use one index alone. Given both, the planner may read all of one to narrow the other.
  const holding =
    until - first < FEW_EVENTS
      ? sql`block between ${blockOf(first)} and ${blockOf(until)} and ${stored} = any(tokens)`
      : sql`tokens && array(select prefix * ${shift} + token from unnest(prefixes::bigint[]) prefix)
          and block + 0 between ${blockOf(first)} and ${blockOf(until)}`;
  // The offset keeps the subquery a look-up of its own for each token, and not a join over the whole table.
  return queries.execute<{ level: string; blocks: string; words: string }>(sql`
    select level, string_agg(block::text, ',') as blocks, string_agg(word::text, ',') as words
    from unnest(string_to_array(${tokens.join()}, ',')::bigint[]) token,
      unnest(string_to_array(${scans.join(" ")}, ' ')) prefixes, lateral (
      select level, block, coalesce(holders[array_position(tokens, ${stored})], 0) as word from value_tokens
      where ${holding} offset 0
    ) holding group by level`);
}

/** By level, the events below `until` that hold one of the tokens. Some that lie before `first` may be left out. */
export async function selectHolders(
  queries: Queries,
  tokens: readonly string[],
  first: number,
  until: number,
): Promise<Map<string, Bitmap>> {
  const rows = await selectWords(queries, tokens, first, until);
  return new Map(
    rows.map(({ level, blocks, words }) => {
      const [held, holders] = [[] as number[], words.split(",").map(Number)];
      for (const [place, block] of blocks.split(",").map(Number).entries()) {
        for (let bits = holders[place] ?? 0; bits !== 0; bits &= bits - 1)
          held.push(32 * block + 31 - Math.clz32(bits & -bits));
      }
      return [level, Bitmap.of(held).and(Bitmap.range(0, until))];
    }),
  );
}
