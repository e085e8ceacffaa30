import { LedgerError } from "../format/error.ts";
import type { Head } from "../log.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { sameMac } from "./secrets.ts";
import { ask, type Connection, type Statement, type Store, tampered } from "./store.ts";

export const EMPTY_HEAD: Head = { size: 0, root: Buffer.from(nodeSha256("")).toString("base64") };

/** The head row and the extent of the events, as one snapshot and unchecked. */
export interface HeadRow {
  readonly head: Head | undefined;
  /** The head's MAC is ours. */
  readonly authentic: boolean;
  /** One more than the highest index that is stored. */
  readonly end: number;
}

export async function readHeadRow(store: Store): Promise<HeadRow> {
  const [row] = await ask(
    store.sql<[{ last: string; origin: string; size: string | null; root: Buffer; mac: Buffer; key_check: Buffer }]>`
      select coalesce(last, -1) as last, origin, size, root, mac, key_check
      from (select max(index) as last from events) extent left join head on true`,
  );
  const end = Number(row.last) + 1;
  if (row.size === null) return { head: undefined, authentic: false, end };
  const head = { size: Number(row.size), root: row.root.toString("base64") };
  const authentic = sameMac(row.mac, macOf(store, head));
  if (!authentic && !sameMac(row.key_check, store.secrets.keyCheck)) {
    throw new LedgerError(
      "wrong-keys",
      "These keys are not those of the log in this database. Check --data and FLOWLEDGER_KEYS_DIR.",
    );
  }
  if (!authentic && sameMac(row.mac, macOf(store, head, row.origin))) {
    throw new LedgerError(
      "refuses-to-sign",
      `This process writes ${store.secrets.origin}, but the database now holds ${row.origin}. Restart it.`,
    );
  }
  return { head, authentic, end };
}

/** The newest commit. It may be an old one that was put back: only a checkpoint or memory can tell. */
export async function readHead(store: Store): Promise<Head> {
  const { head, authentic, end } = await readHeadRow(store);
  if (head === undefined && end === 0) return EMPTY_HEAD;
  if (head === undefined || !authentic) throw tampered(undefined, "The log's head is not one that it committed.");
  if (end > head.size) throw tampered(head.size, `Event ${head.size} lies past the log's last commit.`);
  if (end < head.size) throw tampered(end, `The events from ${end} on are missing.`);
  return head;
}

/** Binds an empty database to these keys, unless another instance has just done so. */
export async function createHead(store: Store): Promise<void> {
  const { root } = EMPTY_HEAD;
  await ask(store.sql`
    insert into head (origin, size, root, mac, key_check)
    values (${store.secrets.origin}, 0, ${Buffer.from(root, "base64")}, ${macOf(store, EMPTY_HEAD)}, ${store.secrets.keyCheck})
    on conflict do nothing`);
}

/** Raises a serialization failure unless the head is still `from`. */
export function advanceHead(store: Store, sql: Connection, from: Head, to: Head): Statement {
  const root = Buffer.from(to.root, "base64");
  return sql`select advance_head_2(${macOf(store, from)}, ${to.size}, ${root}, ${macOf(store, to)})`;
}

/** Only inside a transaction that holds the head. From then on the log goes by the name of this store's keys. */
export async function renameHead(store: Store, head: Head): Promise<void> {
  await ask(store.sql`update head set origin = ${store.secrets.origin}, mac = ${macOf(store, head)}`);
}

export function sameHead(one: Head, other: Head): boolean {
  return one.size === other.size && one.root === other.root;
}

/** It covers the log's name, so an instance of a log that has a successor can neither write nor follow. */
function macOf({ secrets }: Store, { size, root }: Head, origin = secrets.origin): Buffer {
  return secrets.mac("head", `${origin} ${size} ${root}`);
}
