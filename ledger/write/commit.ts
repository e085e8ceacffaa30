import type { Follower } from "../follower.ts";
import { isLedgerError } from "../format/error.ts";
import { insertEvents } from "../store/events.ts";
import { advanceHead, readHead, sameHead } from "../store/head.ts";
import { insertClaims } from "../store/idempotency.ts";
import { type Connection, tampered, unavailable } from "../store/store.ts";
import { isSnapshotDue, upsertSnapshot } from "../store/stream-snapshot.ts";
import { upsertTexts } from "../store/texts.ts";
import { insertNodes } from "../store/tiles.ts";
import type { Growth } from "../store/tree.ts";
import { rowAt, selectVaultRows, upsertVault } from "../store/vault.ts";
import type { VaultRow } from "../store/vault-row.ts";
import type { Batch } from "./batch.ts";

const SERIALIZATION_FAILURE = "40001";
const UNIQUE_VIOLATION = "23505";

/** Thrown when a batch certainly did not commit, and its writes can be decided again. */
export class Conflict extends Error {
  /** The unique index that refused it, if it was not the head that had moved. */
  readonly constraint: string | undefined;

  constructor(constraint?: string) {
    super("The batch was decided at a head that did not hold.");
    this.constraint = constraint;
  }
}

/** Stores a batch in one round trip and one transaction, on condition that the head has not moved. */
export async function commit(follower: Follower, sql: Connection, batch: Batch): Promise<Growth | undefined> {
  const { store, tree, streams } = follower;
  const { head } = tree;
  if (batch.leaves.length === 0) {
    if (!sameHead(await readHead(store), head)) throw new Conflict();
    return undefined;
  }

  const growth = tree.growth(batch.leaves);
  const vaultRows = await vaultRowsOf(follower, batch);
  const texts = new Map(batch.staged.flatMap(({ write }) => [...write.texts]));
  const withSnapshot = isSnapshotDue(head.size - follower.snapshotSize, streams.pinned.size);

  const statements = [
    advanceHead(store, sql, head, growth.head),
    insertEvents(store, sql, batch.leaves, new Set(vaultRows.map((row) => row.first))),
  ];
  for (const [level, hashes] of growth.levels.entries()) {
    if (level > 0) statements.push(insertNodes(sql, level, head.size, hashes));
  }
  if (vaultRows.length > 0) statements.push(upsertVault(store, sql, vaultRows));
  if (texts.size > 0) statements.push(upsertTexts(sql, texts));
  if (batch.claims.size > 0) statements.push(insertClaims(store, sql, [...batch.claims.values()]));
  if (withSnapshot) statements.push(upsertSnapshot(store, sql, head, streams.pinned));

  try {
    await sql.batch(statements);
  } catch (error) {
    const { code, constraint_name } = error as { code?: string; constraint_name?: string };
    if (code === SERIALIZATION_FAILURE) throw new Conflict();
    if (code !== UNIQUE_VIOLATION) throw unavailable(error);
    if (constraint_name === "events_stream_seq") throw new Conflict(constraint_name);
    throw tampered(head.size, `Rows that the log did not write are in the way of event ${head.size}.`);
  }
  if (withSnapshot) follower.snapshotSize = head.size;
  return growth;
}

/** The batch's new rows, and the old ones that its erasures rewrite. */
async function vaultRowsOf({ store }: Follower, batch: Batch): Promise<VaultRow[]> {
  const rows = batch.staged
    .filter(({ write }) => write.items.size > 0)
    .map(({ write }) => ({ first: write.first, count: write.leaves.length, items: write.items }));
  for (const { waiting, write } of batch.staged) {
    if (write.erasures.length === 0) continue;
    const elsewhere = write.erasures.filter(({ at }) => rowAt(rows, at) === undefined);
    const older = await selectVaultRows(store, elsewhere).catch((error) => {
      if (!isLedgerError(error, "tampered")) throw error;
      waiting.fault = error;
      throw new Conflict();
    });
    for (const row of older) rows.push(row);
    rows.sort((one, other) => one.first - other.first);
    for (const { at, commitment } of write.erasures) rowAt(rows, at)?.items.delete(commitment);
  }
  return rows;
}
