import { setImmediate as nextTurn } from "node:timers/promises";
import type { Follower } from "../follower.ts";
import type { SecretsInUse } from "../log.ts";
import { insertEvents, isStreamIndex } from "../store/events.ts";
import { advanceHead, type HeadKeys, readHead, rewriteHead, sameHead } from "../store/head.ts";
import { insertClaims } from "../store/idempotency.ts";
import { type Connection, type Statement, tampered, unavailable } from "../store/store.ts";
import { isSnapshotDue, upsertSnapshot } from "../store/stream-snapshot.ts";
import { upsertTexts } from "../store/texts.ts";
import { insertNodes } from "../store/tiles.ts";
import type { Growth } from "../store/tree.ts";
import { upsertVault } from "../store/vault.ts";
import type { VaultRow } from "../store/vault-row.ts";
import type { Batch } from "./batch.ts";
import { Conflict } from "./conflict.ts";
import { applyErasures } from "./erasures.ts";

const SERIALIZATION_FAILURE = "40001";
const UNIQUE_VIOLATION = "23505";

/** Enough events to be worth statements of their own. */
export const PART_LEAVES = 100;

/** What to take in, once the commit is known to have held. */
export interface Finished {
  readonly growth?: Growth;
  readonly rekeyed?: HeadKeys | undefined;
}

/** Stores a batch in one transaction, on condition that the head has not moved. */
export class Commit {
  readonly #follower: Follower;
  readonly #sql: Connection;
  readonly #batch: Batch;
  readonly #sent: Promise<unknown>[] = [];
  readonly #vaultRows: VaultRow[] = [];
  #leavesTaken = 0;
  #writesTaken = 0;

  constructor(follower: Follower, sql: Connection, batch: Batch) {
    this.#follower = follower;
    this.#sql = sql;
    this.#batch = batch;
  }

  /** Only inside a transaction: lets the server store what is decided while this thread decides the rest. */
  sendAhead(): Promise<void> | undefined {
    if (this.#batch.leaves.length - this.#leavesTaken < PART_LEAVES) return undefined;
    const { store, tree } = this.#follower;
    const holdHead = this.#sent.length === 0 ? [advanceHead(store, this.#sql, tree.head, tree.head)] : [];
    this.#send([...holdHead, ...this.#takeWrites()]);
    return nextTurn();
  }

  /** Sends all that is left in one round trip. A batch without events only checks the head. */
  async finish(): Promise<Finished> {
    const { store, tree, streams, snapshotSize } = this.#follower;
    const { head } = tree;
    const sql = this.#sql;
    const { leaves, staged, claims } = this.#batch;
    if (leaves.length === 0) {
      if (!sameHead(await readHead(store), head)) throw new Conflict();
      return {};
    }

    const growth = tree.growth(leaves);
    const statements = [advanceHead(store, sql, head, growth.head), ...this.#takeWrites()];
    for (const [level, hashes] of growth.levels.entries()) {
      if (level > 0) statements.push(insertNodes(sql, level, head.size, hashes));
    }
    const rewritten = await applyErasures(store, this.#batch, this.#vaultRows);
    if (rewritten.length > 0) statements.push(upsertVault(store, sql, rewritten));
    const texts = new Map(staged.flatMap(({ write }) => [...write.texts]));
    if (texts.size > 0) statements.push(upsertTexts(sql, texts));
    if (claims.size > 0) statements.push(insertClaims(store, sql, [...claims.values()], this.#batch.now));
    const rekeyed = this.#changedKeys();
    if (rekeyed) statements.push(rewriteHead(sql, rekeyed, store.secrets.origin, growth.head));
    // Without a snapshot under the new secret, the next start would read the whole log.
    const withSnapshot = rekeyed !== undefined || isSnapshotDue(head.size - snapshotSize, streams.pinned.size);
    if (withSnapshot) statements.push(upsertSnapshot((rekeyed ?? store.secrets).current, sql, head, streams.pinned));
    this.#send(statements);

    try {
      for (const part of this.#sent) await part;
    } catch (error) {
      throw explain(error, head.size);
    }
    if (withSnapshot) this.#follower.snapshotSize = head.size;
    return { growth, rekeyed };
  }

  /** The keys of the new head, if a write of the batch changes the secrets. */
  #changedKeys(): HeadKeys | undefined {
    const changes = this.#batch.staged.flatMap(({ waiting }) => waiting.write.secrets ?? []);
    if (changes.length === 0) return undefined;
    const { secrets } = this.#follower.store;
    const inUse: SecretsInUse = Object.assign({}, secrets.inUse, ...changes);
    return { inUse, current: secrets.require(inUse.inForce) };
  }

  /** The statements for the events and content that no earlier call took. */
  #takeWrites(): Statement[] {
    const { store, streams } = this.#follower;
    const leaves = this.#batch.leaves.slice(this.#leavesTaken);
    const writes = this.#batch.staged.slice(this.#writesTaken).map(({ write }) => write);
    this.#leavesTaken += leaves.length;
    this.#writesTaken += writes.length;
    if (leaves.length === 0) return [];
    const rows = writes
      .filter(({ items }) => items.size > 0)
      .map(({ first, leaves, items }) => ({ first, count: leaves.length, items }));
    this.#vaultRows.push(...rows);
    const events = insertEvents(store, this.#sql, leaves, new Set(rows.map((row) => row.first)), streams);
    return rows.length === 0 ? [events] : [events, upsertVault(store, this.#sql, rows)];
  }

  #send(statements: Statement[]): void {
    const part = this.#sql.batch(statements);
    // This also starts it. Its failure is dealt with in `finish`.
    part.catch(() => {});
    this.#sent.push(part);
  }
}

function explain(error: unknown, size: number): Error {
  const { code, constraint_name } = error as { code?: string; constraint_name?: string };
  if (code === SERIALIZATION_FAILURE) return new Conflict();
  if (code !== UNIQUE_VIOLATION) return unavailable(error);
  if (isStreamIndex(constraint_name)) return new Conflict("stream");
  return tampered(size, `Rows that the log did not write are in the way of event ${size}.`);
}
