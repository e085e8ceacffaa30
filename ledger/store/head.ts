import { query } from "../../db/query.ts";
import { head as headTable } from "../../db/schema/ledger.ts";
import { LedgerError } from "../format/error.ts";
import type { Head, SecretsInUse } from "../log.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { secretFileName } from "../secret.ts";
import { isLater } from "./secrets.ts";
import { ask, type Connection, type Statement, type Store, tampered } from "./store.ts";
import { sameMac, type TableKeys } from "./table-keys.ts";

export const EMPTY_HEAD: Head = { size: 0, root: Buffer.from(nodeSha256("")).toString("base64") };

/** The head row and the extent of the events, as one snapshot and unchecked. */
export interface HeadRow {
  readonly head: Head | undefined;
  /** The head's MAC is ours. */
  readonly authentic: boolean;
  /** One more than the highest index that is stored. */
  readonly end: number;
}

/** Which secrets a head names, and the keys of the one in force. */
export interface HeadKeys {
  readonly inUse: SecretsInUse;
  readonly current: TableKeys;
}

interface Row {
  readonly last: string;
  readonly origin: string;
  readonly size: string | null;
  readonly root: Buffer;
  readonly mac: Buffer;
  readonly key_check: Buffer;
  readonly secret: number;
  readonly oldest_secret: number;
}

/** An authentic head also tells the store's secrets of a rotation. */
export async function readHeadRow({ sql, secrets }: Store): Promise<HeadRow> {
  const { known } = secrets;
  // Raw, and so prepared: every refresh and every write without events waits for it.
  const [row] = await ask(sql<[Row]>`
    select coalesce(last, -1) as last, origin, size, root, mac, key_check, secret, oldest_secret
    from (select max(index) as last from events) extent left join head on true`);
  const end = Number(row.last) + 1;
  if (row.size === null) return { head: undefined, authentic: false, end };
  const head = { size: Number(row.size), root: row.root.toString("base64") };
  const inUse = { inForce: row.secret, oldest: row.oldest_secret };
  // Whoever has a leaked secret could make a head under it.
  if (known && isLater(known, inUse)) return { head, authentic: false, end };
  const keys = { inUse, current: secrets.require(inUse.inForce) };
  const authentic = sameMac(row.mac, macHead(keys, secrets.origin, head));
  if (!authentic && !sameMac(row.key_check, keys.current.keyCheck)) throw otherKeys(inUse.inForce);
  if (!authentic && sameMac(row.mac, macHead(keys, row.origin, head))) {
    throw new LedgerError(
      "refuses-to-sign",
      `This process writes ${secrets.origin}, but the database now holds ${row.origin}. Restart it.`,
    );
  }
  if (authentic) secrets.advance(inUse, keys.current);
  return { head, authentic, end };
}

function otherKeys(secret: number): LedgerError {
  const message =
    secret === 1
      ? "These keys are not those of the log in this database. Check --data and FLOWLEDGER_KEYS_DIR."
      : `This ${secretFileName(secret)} is not the one that the database is under. Copy it from the instance that rotated.`;
  return new LedgerError("wrong-keys", message);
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
export async function createHead({ sql, secrets }: Store): Promise<void> {
  await ask(
    query(sql)
      .insert(headTable)
      .values(toRow(secrets, secrets.origin, EMPTY_HEAD))
      .onConflictDoNothing(),
  );
}

/** Raises a serialization failure unless the head is still `from`. Raw, as are all statements of a commit. */
export function advanceHead({ secrets }: Store, sql: Connection, from: Head, to: Head): Statement {
  const [before, after] = [macHead(secrets, secrets.origin, from), macHead(secrets, secrets.origin, to)];
  return sql`select advance_head_2(${before}, ${to.size}, ${Buffer.from(to.root, "base64")}, ${after})`;
}

/** Only in a commit that holds the head. From then on the log has this name, and is under these secrets. */
export function rewriteHead(sql: Connection, keys: HeadKeys, origin: string, head: Head): Statement {
  const { mac, keyCheck, secret, oldestSecret } = toRow(keys, origin, head);
  return sql`
    update head set origin = ${origin}, mac = ${mac}, key_check = ${keyCheck}, secret = ${secret},
      oldest_secret = ${oldestSecret}`;
}

export function sameHead(one: Head, other: Head): boolean {
  return one.size === other.size && one.root === other.root;
}

function toRow(keys: HeadKeys, origin: string, head: Head) {
  return {
    origin,
    size: head.size,
    root: Buffer.from(head.root, "base64"),
    mac: macHead(keys, origin, head),
    keyCheck: keys.current.keyCheck,
    secret: keys.inUse.inForce,
    oldestSecret: keys.inUse.oldest,
  };
}

/** It covers the log's name, so an instance of a log that has a successor can neither write nor follow. */
function macHead({ current, inUse: { inForce, oldest } }: HeadKeys, origin: string, { size, root }: Head): Buffer {
  // Format 1 knew one secret, and named none.
  const secrets = inForce === 1 && oldest === 1 ? "" : ` ${inForce} ${oldest}`;
  return Buffer.from(current.mac("head", `${origin} ${size} ${root}${secrets}`), "hex");
}
