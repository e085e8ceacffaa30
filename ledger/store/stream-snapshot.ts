import type { Head } from "../log.ts";
import { sameMac } from "./secrets.ts";
import { ask, type Connection, type Statement, type Store } from "./store.ts";
import type { StreamHead } from "./stream-heads.ts";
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

export function upsertSnapshot(store: Store, sql: Connection, head: Head, pinned: StreamSnapshot["pinned"]): Statement {
  const heads = JSON.stringify([...pinned]);
  return sql`
    insert into stream_snapshot (size, heads, mac) values (${head.size}, ${heads}, ${macOf(store, head, heads)})
    on conflict (single) do update set size = excluded.size, heads = excluded.heads, mac = excluded.mac`;
}

export type SnapshotRow = { readonly size: string; readonly heads: string; readonly mac: Buffer };

/** Read it before the head, so that it cannot be the newer of the two. */
export async function selectSnapshot({ sql }: Store): Promise<SnapshotRow | undefined> {
  const [row] = await ask(sql<SnapshotRow[]>`select size, heads, mac from stream_snapshot`);
  return row;
}

/** A snapshot only saves time. In place of one that is missing or forged, the same is worked out from event 0. */
export async function checkSnapshot(store: Store, tree: Tree, row: SnapshotRow | undefined): Promise<StreamSnapshot> {
  const size = Number(row?.size);
  if (row !== undefined && size >= 0 && size <= tree.head.size) {
    const head = { size, root: await tree.rootAt(size) };
    if (sameMac(row.mac, macOf(store, head, row.heads))) return { size, pinned: new Map(JSON.parse(row.heads)) };
  }
  return { size: 0, pinned: new Map() };
}

function macOf({ secrets }: Store, { size, root }: Head, heads: string): Buffer {
  return secrets.mac("streams", `${size} ${root} ${heads}`);
}
