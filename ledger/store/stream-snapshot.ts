import { query } from "../../db/query.ts";
import { streamSnapshot } from "../../db/schema/ledger.ts";
import type { Head } from "../log.ts";
import { ask, type Connection, type Statement, type Store } from "./store.ts";
import type { StreamHead } from "./stream-heads.ts";
import { sameMac, type TableKeys } from "./table-keys.ts";
import type { Tree } from "./tree.ts";

/** Start-up reads the events since the last snapshot, so this bounds its time. */
const EVENTS_PER_SNAPSHOT = 2048;
/** With many open streams a snapshot is large, and is written less often so that its cost for each event stays flat. */
const EVENTS_PER_OPEN_STREAM = 4;

/** The open pinned streams of the log's first `size` events. */
export interface StreamSnapshot {
  readonly size: number;
  readonly pinned: Map<string, StreamHead>;
}

export function isSnapshotDue(eventsSince: number, openStreams: number): boolean {
  return eventsSince >= Math.max(EVENTS_PER_SNAPSHOT, EVENTS_PER_OPEN_STREAM * openStreams);
}

export function upsertSnapshot(
  keys: TableKeys,
  sql: Connection,
  head: Head,
  pinned: StreamSnapshot["pinned"],
): Statement {
  const heads = JSON.stringify([...pinned]);
  return sql`
    insert into stream_snapshot (size, heads, mac) values (${head.size}, ${heads}, ${macSnapshot(keys, head, heads)})
    on conflict (single) do update set size = excluded.size, heads = excluded.heads, mac = excluded.mac`;
}

export type SnapshotRow = typeof streamSnapshot.$inferSelect;

/** Read it before the head, so that it cannot be the newer of the two. */
export async function selectSnapshot({ sql }: Store): Promise<SnapshotRow | undefined> {
  const [row] = await ask(query(sql).select().from(streamSnapshot));
  return row;
}

/** A snapshot only saves time. In place of one that is missing or forged, the same is worked out from event 0. */
export async function checkSnapshot(store: Store, tree: Tree, row: SnapshotRow | undefined): Promise<StreamSnapshot> {
  const size = Number(row?.size);
  if (row !== undefined && size >= 0 && size <= tree.head.size) {
    const head = { size, root: await tree.rootAt(size) };
    if (sameMac(row.mac, macSnapshot(store.secrets.current, head, row.heads)))
      return { size, pinned: new Map(JSON.parse(row.heads)) };
  }
  return { size: 0, pinned: new Map() };
}

function macSnapshot(keys: TableKeys, { size, root }: Head, heads: string): Buffer {
  return Buffer.from(keys.mac("streams", `${size} ${root} ${heads}`), "hex");
}
