import type { Entry } from "../format/leaf.ts";
import { PAGE_LEAVES } from "../read-leaves.ts";
import { hashLeaf } from "../store/events.ts";
import { type Seal, withNewestSeals } from "../store/seals.ts";
import type { Secrets } from "../store/secrets.ts";
import { ask, type Store } from "../store/store.ts";
import { SEAL_BLOCK_BYTES, SEAL_BYTES, type TableKeys } from "../store/table-keys.ts";
import { type Damage, damage } from "./damage.ts";

const LOWEST_BIGINT = "-9223372036854775808";

/** An event's row with all its columns, and the hash of the leaf that it really holds. */
export interface EventRow extends Seal {
  readonly index: number;
  readonly seq: number;
  readonly stream: string;
  readonly leaf: string;
  readonly hash: string;
  readonly storedHash: string;
  readonly startsContent: boolean;
}

/** Every row below the index `end`, wherever it is, in pages. */
export async function* scanRows(store: Store, end: number): AsyncGenerator<EventRow[]> {
  for (let from: number | undefined; from === undefined || from < end; ) {
    const rows = await selectRows(store, from, PAGE_LEAVES);
    const last = rows.at(-1);
    if (last === undefined) return;
    yield rows.filter((row) => row.index < end);
    from = last.index + 1;
  }
}

/** The next rows from the index `from` on. Without one it starts below 0, where only an outsider puts a row. */
export async function selectRows(store: Store, from: number | undefined, limit: number): Promise<EventRow[]> {
  // Raw: a bulk read, which must also take indexes that a JavaScript number cannot hold.
  const rows = await ask(store.sql<Omit<EventRow, "hash">[]>`
    select index::float8, seq::float8, stream, leaf, encode(hash, 'hex') as "storedHash", encode(seal, 'hex') as seal,
      secret, (select first from vault where first = index limit 1) is not null as "startsContent"
    from events where index >= ${String(from ?? LOWEST_BIGINT)} order by events.index limit ${limit}`);
  const hashed = rows.map((row) => ({ ...row, hash: hashLeaf(row.leaf) }));
  return withNewestSeals(store, hashed);
}

/**
 * Finds the first of a page's rows that the log did not write so, where the page should start at the index `first`.
 * `committed` is the greatest size that the log is known to have had.
 */
export function checkRows(
  secrets: Secrets,
  rows: readonly EventRow[],
  first: number,
  committed: number,
): Damage | undefined {
  // Without an authentic head, which is reported by itself, nothing says that a secret is retired.
  const findKeys = (secret: number) => secrets.find(secret, secrets.known ?? { oldest: 1 });
  const named = new Set(rows.map(({ secret }) => secret));
  const seals = new Map([...named].map((secret) => [secret, findKeys(secret)?.sealBlocks(rows)]));
  for (const [at, row] of rows.entries()) {
    const index = first + at;
    const entry = entryOf(row);
    const blocks = seals.get(row.secret);
    const isSealed = blocks !== undefined && sealAt(blocks, at) === row.seal;
    const isInPlace = row.index === index && entry?.index === index;
    const agrees = row.hash === row.storedHash && entry?.stream === row.stream && entry.seq === row.seq;
    if (!isSealed || !isInPlace || !agrees) return diagnose(findKeys(row.secret), row, index, committed);
  }
  return undefined;
}

function diagnose(keys: TableKeys | undefined, row: EventRow, index: number, committed: number): Damage {
  const isSealedAs = (startsContent: boolean) => keys?.seal(row.hash, startsContent) === row.seal;
  const isOurs = isSealedAs(true) || isSealedAs(false);
  const writtenAs = entryOf(row)?.index;
  if (row.index < 0 || (index >= committed && !(isOurs && writtenAs === row.index))) {
    return damage("appended", row.index, `Event ${row.index} was added from outside: the log never committed it.`);
  }
  if (row.index !== index) return damage("removed", index, `Event ${index} was removed.`);
  if (typeof writtenAs === "number" && writtenAs !== index) {
    return damage("reordered", index, `Event ${index} is out of order: its place holds event ${writtenAs}.`);
  }
  if (keys === undefined) {
    return damage(
      "edited",
      index,
      `The seal of event ${index} names secret ${row.secret}, which the log does not accept.`,
    );
  }
  if (isSealedAs(!row.startsContent)) {
    const change = row.startsContent ? "added" : "removed without an erasure";
    return damage("content", index, `The content of event ${index} was ${change}.`);
  }
  return damage("edited", index, `Event ${index} was edited.`);
}

function sealAt(blocks: Buffer, at: number): string {
  return blocks.toString("hex", at * SEAL_BLOCK_BYTES, at * SEAL_BLOCK_BYTES + SEAL_BYTES);
}

function entryOf({ leaf }: EventRow): Partial<Entry> | undefined {
  try {
    return JSON.parse(leaf) ?? undefined;
  } catch {
    return undefined;
  }
}
