import type { Sql, TransactionSql } from "postgres";
import type { Database } from "../../db/database.ts";
import { query } from "../../db/query.ts";
import { head as headTable } from "../../db/schema/ledger.ts";
import { Follower } from "../follower.ts";
import type { Keys } from "../keys.ts";
import type { ContentRef, Decider, Log, LogReader, StreamRules } from "../log.ts";
import type { Mirrored } from "../mirror/place.ts";
import { Notary } from "../notary.ts";
import type { LogPlace } from "../open.ts";
import { createLogReader } from "../reader.ts";
import { rewriteRows } from "../rotation/rewrite.ts";
import type { Secret } from "../secret.ts";
import { expireClaims } from "../store/expire-claims.ts";
import { createHead, readHead, rewriteHead } from "../store/head.ts";
import { ask, createStore, type Store } from "../store/store.ts";
import { rowAt, selectVaultRows, upsertVault } from "../store/vault.ts";
import { keysUnder, keysUnderHead } from "../succession.ts";
import { Writer } from "../write/writer.ts";
import { type Appending, appendAgain } from "./append-again.ts";

const REFS_AT_ONCE = 256;
const UNDO = new Error("The preview is undone.");

/** A log that may lack what was signed, inside one transaction. Nothing is signed here, since nothing is committed. */
export class Mending {
  readonly #place: LogPlace;
  #keys: Keys;

  /** Unless it `isFinal`, the work is undone: a preview is the real thing. A crash leaves all as it was. */
  static async run<Result>(place: LogPlace, work: (mending: Mending) => Promise<Result>, isFinal: boolean) {
    let result: Result | undefined;
    const transaction = place.database.sql.begin(async (sql) => {
      await ask(query(sql).select({ size: headTable.size }).from(headTable).for("update"));
      const database = within(place.database, sql);
      const mending = new Mending({ ...place, database }, await keysUnderHead(database, place.keys));
      await readHead(mending.#store);
      await createHead(mending.#store);
      result = await work(mending);
      if (!isFinal) throw UNDO;
    });
    await transaction.catch((error) => (error === UNDO ? undefined : Promise.reject(error)));
    return result as Result;
  }

  private constructor(place: LogPlace, keys: Keys) {
    this.#place = place;
    this.#keys = keys;
  }

  get #store(): Store {
    return createStore(this.#place.database, this.#keys);
  }

  async read(streams: StreamRules): Promise<LogReader> {
    const follower = await Follower.start(this.#store, streams);
    return createLogReader(follower, new Notary(follower, this.#keys, this.#place.folder));
  }

  async write(decider: Decider, clock: () => number): Promise<Log> {
    const follower = await Follower.start(this.#store, decider);
    const notary = new Notary(follower, this.#keys, this.#place.folder);
    follower.decider = decider;
    const writer = new Writer({ follower, notary, clock, shared: false });
    const writing: Omit<Log, keyof LogReader> = {
      write: (write) => writer.write(write),
      standBack: (turn) => follower.mutex.run(turn),
      rewrite: (rewriting) => rewriteRows(follower, this.#place.database.sql, rewriting),
      expireKeys: () => expireClaims(follower, this.#place.database.sql),
      close: () => writer.close(),
    };
    return Object.assign(createLogReader(follower, notary), writing);
  }

  /** The log then goes by the mirror's name, which may be that of a successor from after the backup. */
  async appendAgain(mirror: Mirrored, appending: Appending): Promise<void> {
    await appendAgain(this.#store, mirror, appending);
    await this.rename(mirror.origin);
  }

  rename(origin: string): Promise<void> {
    return this.#rewriteHead(origin, this.#keys.secret);
  }

  /** A backup may be under a secret that has leaked since. Its rows are left for the rotation to rewrite. */
  useNewestSecret(): Promise<void> {
    return this.#rewriteHead(this.#keys.origin, this.#place.keys.secrets.readAll());
  }

  async #rewriteHead(origin: string, secret: Secret): Promise<void> {
    const store = this.#store;
    const head = await readHead(store);
    const inUse = { ...store.secrets.inUse, inForce: secret.number };
    await ask(rewriteHead(store.sql, { inUse, current: store.secrets.require(secret.number) }, origin, head));
    this.#keys = keysUnder({ ...this.#place.keys, secret }, origin);
  }

  /** Takes content out of the vault that an event already says is erased. Returns how many items were still there. */
  async eraseAgain(refs: readonly ContentRef[]): Promise<number> {
    const store = this.#store;
    // The head says which secrets the rows may be under.
    await readHead(store);
    let erased = 0;
    for (let first = 0; first < refs.length; first += REFS_AT_ONCE) {
      const some = refs.slice(first, first + REFS_AT_ONCE);
      const rows = await selectVaultRows(store, some);
      for (const { at, commitment } of some) if (rowAt(rows, at)?.items.delete(commitment)) erased += 1;
      if (rows.length > 0) await ask(upsertVault(store, store.sql, rows));
    }
    return erased;
  }
}

/** A writer that is not `shared` begins no transaction of its own, so one that is under way can stand in for the pools. */
function within(database: Database, transaction: TransactionSql): Database {
  const sql = transaction as unknown as Sql;
  return { ...database, sql, urgent: sql };
}
