import type { ReservedSql } from "postgres";
import type { Database } from "../../db/database.ts";
import type { Services } from "../core/index.ts";
import { periodically } from "../core/index.ts";

/** A holder that hangs, or whose host is cut off, keeps its connection. Postgres ends it after this much silence. */
const SILENCE = "30s";
const RENEW_MS = 5000;

type Duty = "worker" | "anchoring" | "reports" | "purge" | "subjects" | "rotation" | "watching" | "traces" | "check";

/** Both kinds take the same lock, so instances with and without a pooler keep each other out. */
interface Locking {
  take(connection: ReservedSql, lock: string, isNew: boolean): Promise<boolean>;
  free(connection: ReservedSql): Promise<unknown>;
}

const IN_SESSION: Locking = {
  async take(connection, lock) {
    const [row] = await connection<{ taken: boolean }[]>`
      select pg_try_advisory_lock(hashtext(${lock})) as taken, set_config('idle_session_timeout', ${SILENCE}, false)`;
    return row?.taken === true;
  },
  free: (connection) => connection`select pg_advisory_unlock_all(), set_config('idle_session_timeout', null, false)`,
};

/** A pooler lends a session for one transaction, so that stays open. It keeps no snapshot, and so holds up no vacuum. */
const IN_TRANSACTION: Locking = {
  async take(connection, lock, isNew) {
    if (isNew) await connection`begin isolation level read committed`;
    const [[row]] = await connection.batch([
      connection<{ taken: boolean }[]>`select pg_try_advisory_xact_lock(hashtext(${lock})) as taken`,
      // Last, since a query's snapshot lasts until the next statement, and this one takes none.
      connection.unsafe(`set local idle_in_transaction_session_timeout = '${SILENCE}'`),
    ]);
    return row?.taken === true;
  },
  free: (connection) => connection`rollback`,
};

/**
 * Gives a duty to one process among all that share the log. Postgres frees the lock when its holder's connection ends.
 * It only saves work: two workers at once could not both move the position, and a report is recorded once.
 */
export class Lead {
  readonly #database: Database;
  readonly #lock: string;
  readonly #locking: Locking;
  #connection: ReservedSql | undefined;

  constructor(database: Database, duty: Duty = "worker") {
    this.#database = database;
    this.#lock = `flowledger ${duty}`;
    this.#locking = database.isPooled ? IN_TRANSACTION : IN_SESSION;
  }

  /** Whether this process leads, taking the lock if it is free. To keep it, call again every few seconds. */
  async take(): Promise<boolean> {
    if (this.#database.embedded) return true;
    const isNew = this.#connection === undefined;
    this.#connection ??= await this.#database.locks.reserve();
    let isTaken = false;
    try {
      isTaken = await this.#locking.take(this.#connection, this.#lock, isNew);
      return isTaken;
    } finally {
      if (!isTaken) await this.resign();
    }
  }

  async resign(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    if (!connection) return;
    // If this fails the connection is gone, and the lock with it.
    await this.#locking.free(connection).catch(() => {});
    connection.release();
  }
}

/** Runs a job unless another process is doing the same duty, and says whether it did. */
export async function alone({ database, logger }: Services, duty: Duty, job: () => Promise<unknown>): Promise<boolean> {
  const lead = new Lead(database, duty);
  if (!(await lead.take())) return false;
  const stopRenewing = periodically(`Keeping the ${duty} lock`, RENEW_MS, logger, () => lead.take());
  try {
    await job();
    return true;
  } finally {
    await stopRenewing();
    await lead.resign();
  }
}
