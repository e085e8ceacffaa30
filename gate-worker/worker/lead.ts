import type { ReservedSql } from "postgres";
import type { Database } from "../../db/database.ts";

const LOCK = "flowledger worker";

/**
 * Makes one worker among several instances the active one. Postgres frees the lock when its holder's connection ends.
 * It only saves work: two workers at once could not both move the position.
 */
export class Lead {
  readonly #database: Database;
  #connection: ReservedSql | undefined;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Whether this instance leads, taking the lock if it is free. */
  async take(): Promise<boolean> {
    if (this.#database.embedded) return true;
    this.#connection ??= await this.#database.sql.reserve();
    let isTaken = false;
    try {
      const [row] = await this.#connection<
        { taken: boolean }[]
      >`select pg_try_advisory_lock(hashtext(${LOCK})) as taken`;
      isTaken = row?.taken === true;
      return isTaken;
    } finally {
      if (!isTaken) await this.resign();
    }
  }

  async resign(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    // If this fails the connection is gone, and the lock with it.
    if (connection) await connection`select pg_advisory_unlock_all()`.catch(() => {});
    connection?.release();
  }
}
