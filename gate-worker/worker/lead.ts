import type { ReservedSql } from "postgres";
import type { Database } from "../../db/database.ts";
import type { Services } from "../core/index.ts";
import { periodically } from "../core/index.ts";

/** A holder that hangs, or whose host is cut off, keeps its connection. Postgres ends it after this much silence. */
const SILENCE = "30s";
const RENEW_MS = 5000;

type Duty = "worker" | "anchoring" | "reports" | "purge" | "rotation" | "watching" | "traces" | "check";

/**
 * Gives a duty to one process among all that share the log. Postgres frees the lock when its holder's connection ends.
 * It only saves work: two workers at once could not both move the position, and a report is recorded once.
 */
export class Lead {
  readonly #database: Database;
  readonly #lock: string;
  #connection: ReservedSql | undefined;

  constructor(database: Database, duty: Duty = "worker") {
    this.#database = database;
    this.#lock = `flowledger ${duty}`;
  }

  /** Whether this process leads, taking the lock if it is free. To keep it, call again every few seconds. */
  async take(): Promise<boolean> {
    if (this.#database.embedded) return true;
    this.#connection ??= await this.#database.sql.reserve();
    let isTaken = false;
    try {
      const [row] = await this.#connection<{ taken: boolean }[]>`
        select pg_try_advisory_lock(hashtext(${this.#lock})) as taken, set_config('idle_session_timeout', ${SILENCE}, false)`;
      isTaken = row?.taken === true;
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
    await connection`select pg_advisory_unlock_all(), set_config('idle_session_timeout', null, false)`.catch(() => {});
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
