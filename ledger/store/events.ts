import { hash } from "node:crypto";
import type { Leaf } from "../format/leaf.ts";
import { ask, type Connection, type Statement, type Store, tampered } from "./store.ts";
import { SEAL_BLOCK_BYTES, SEAL_BYTES } from "./table-keys.ts";

// Raw SQL throughout: these are the commit path and the bulk reads, and raw statements stay prepared.

/** A row that has been hashed, but not yet checked against the tree or a chain. */
export interface StoredLeaf {
  readonly index: number;
  readonly text: string;
  readonly hash: string;
}

type Row = { index: string; leaf: string };

export function hashLeaf(text: string): string {
  return hash("sha256", `\0${text}`, "hex");
}

export function parseLeaf({ text, hash }: StoredLeaf): Leaf {
  return { entry: JSON.parse(text), text, hash };
}

/** Columns travel as lines, which neither a leaf nor a stream's name can break, because array literals need escaping. */
export function insertEvents(
  { secrets }: Store,
  sql: Connection,
  leaves: readonly Leaf[],
  contentStarts: ReadonlySet<number>,
): Statement {
  const column = (field: (leaf: Leaf) => string | number) => leaves.map(field).join("\n");
  const hashes = leaves.map((leaf) => leaf.hash).join("");
  const seals = secrets.current.sealBlocks(
    leaves.map(({ hash, entry }) => ({ hash, startsContent: contentStarts.has(entry.index) })),
  );
  return sql`
    insert into events (index, seq, stream, hash, seal, leaf, secret)
    select ${leaves[0]?.entry.index ?? 0}::bigint + n - 1, seq::bigint, stream,
      substring(${`\\x${hashes}`}::bytea from (n::int - 1) * 32 + 1 for 32),
      substring(${seals}::bytea from (n::int - 1) * ${SEAL_BLOCK_BYTES}::int + 1 for ${SEAL_BYTES}::int), leaf,
      ${secrets.current.secret.number}::int
    from unnest(
      string_to_array(${column((leaf) => leaf.entry.seq)}::text collate "C", chr(10)),
      string_to_array(${column((leaf) => leaf.entry.stream)}::text collate "C", chr(10)),
      string_to_array(${column((leaf) => leaf.text)}::text collate "C", chr(10))
    ) with ordinality as event (seq, stream, leaf, n)`;
}

export async function selectRange({ sql }: Store, from: number, to: number): Promise<StoredLeaf[]> {
  const rows = await ask(
    sql<Row[]>`select index, leaf from events where index >= ${from} and index < ${to} order by index`,
  );
  const leaves = rows.map(stored);
  for (let index = from; index < to; index += 1) {
    if (leaves[index - from]?.index !== index) throw missing(index);
  }
  return leaves;
}

export async function selectIndexes({ sql }: Store, indexes: readonly number[]): Promise<StoredLeaf[]> {
  const rows = await ask(sql<Row[]>`select index, leaf from events where index = any(${indexes}::bigint[])`);
  const found = new Map(rows.map((row) => [Number(row.index), stored(row)]));
  return indexes.map((index) => {
    const leaf = found.get(index);
    if (leaf === undefined) throw missing(index);
    return leaf;
  });
}

/** Newest first: at most `limit` of a stream's rows that are below both bounds. */
export async function selectStream(
  { sql }: Store,
  stream: string,
  below: { readonly index: number; readonly seq: number },
  limit: number,
): Promise<StoredLeaf[]> {
  // Adding to the index keeps the planner from walking the whole log's primary key instead of the stream's.
  const rows = await ask(sql<Row[]>`
    select index, leaf from events
    where stream = ${stream} and seq < ${below.seq} and index + 0 < ${below.index}
    order by seq desc limit ${limit}`);
  return rows.map(stored);
}

/** The newest row below `size` of each of the streams that has one. */
export async function selectNewest(
  { sql }: Store,
  streams: readonly string[],
  size: number,
): Promise<(StoredLeaf & { readonly stream: string })[]> {
  const rows = await ask(sql<(Row & { name: string })[]>`
    select name, index, leaf from unnest(${streams}::text[]) name, lateral (
      select index, leaf from events where stream = name and index + 0 < ${size} order by seq desc limit 1
    ) newest`);
  return rows.map((row) => ({ ...stored(row), stream: row.name }));
}

function stored({ index, leaf }: Row): StoredLeaf {
  return { index: Number(index), text: leaf, hash: hashLeaf(leaf) };
}

function missing(index: number): Error {
  return tampered(index, `Event ${index} is missing.`);
}
