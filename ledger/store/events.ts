import { hash } from "node:crypto";
import type { Leaf } from "../format/leaf.ts";
import { ask, type Connection, type Statement, type Store, tampered } from "./store.ts";
import { chooseMarked, type NewestEvents } from "./stream-marks.ts";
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

/**
 * Columns travel as lines, which neither a leaf nor a stream's name can break, because array literals need escaping.
 * Without `newest` it stores more marks than are needed.
 */
export function insertEvents(
  { secrets }: Store,
  sql: Connection,
  leaves: readonly Leaf[],
  contentStarts: ReadonlySet<number>,
  newest?: NewestEvents,
): Statement {
  const column = (field: (leaf: Leaf) => string | number) => leaves.map(field).join("\n");
  const marked = chooseMarked(leaves, newest);
  const hashes = leaves.map((leaf) => leaf.hash).join("");
  const seals = secrets.current.sealBlocks(
    leaves.map(({ hash, entry }) => ({ hash, startsContent: contentStarts.has(entry.index) })),
  );
  return sql`
    ${marked.length > 0 ? withMarks(sql, marked) : sql``}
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

function withMarks(sql: Connection, leaves: readonly Leaf[]): Statement {
  const column = (field: "stream" | "seq" | "index") => leaves.map(({ entry }) => entry[field]).join("\n");
  return sql`
    with marks as (
      insert into stream_marks (stream, seq, index)
      select unnest(string_to_array(${column("stream")}::text collate "C", chr(10))),
        unnest(string_to_array(${column("seq")}::text collate "C", chr(10)))::bigint,
        unnest(string_to_array(${column("index")}::text collate "C", chr(10)))::bigint
    )`;
}

/** Whether a unique index that refused `insertEvents` is one on stream and seq: a partition's, or that of the marks. */
export function isStreamIndex(name: string | undefined): boolean {
  return name?.endsWith("_stream_seq") === true;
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
  const rows = await ask(
    sql<Row[]>`select index, leaf from stream_tail(${stream}, ${below.index}, ${below.seq}, ${limit})`,
  );
  return rows.map(stored);
}

/** The newest row below `size` of each of the streams that has one. */
export async function selectNewest(
  { sql }: Store,
  streams: readonly string[],
  size: number,
): Promise<(StoredLeaf & { readonly stream: string })[]> {
  // Most of these streams are new, and the join spares them the call.
  const rows = await ask(sql<(Row & { name: string })[]>`
    select name, index, leaf from unnest(${streams}::text[]) name,
      lateral (select stream from stream_marks where stream = name order by seq limit 1) marked,
      stream_tail(marked.stream, ${size}, ${Number.MAX_SAFE_INTEGER}, 1)`);
  return rows.map((row) => ({ ...stored(row), stream: row.name }));
}

function stored({ index, leaf }: Row): StoredLeaf {
  return { index: Number(index), text: leaf, hash: hashLeaf(leaf) };
}

function missing(index: number): Error {
  return tampered(index, `Event ${index} is missing.`);
}
