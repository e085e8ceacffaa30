import type { Fragment, Sql, TransactionSql } from "postgres";
import type { Database } from "../../db/database.ts";
import { LedgerError } from "../format/error.ts";
import type { Keys } from "../keys.ts";
import { Secrets } from "./secrets.ts";

/** The tables, which are not trusted, and the secrets that they are checked with. */
export interface Store {
  readonly sql: Sql;
  readonly secrets: Secrets;
  readonly standbyWaits?: Database["standbyWaits"];
}

export type Connection = Sql | TransactionSql;

/** A statement that has not been sent, to be part of a commit. Raw: Drizzle cannot send several in one round trip. */
export type Statement = Fragment;

export function createStore(database: Database, keys: Keys): Store {
  return { sql: database.urgent, standbyWaits: database.standbyWaits, secrets: new Secrets(keys) };
}

export async function ask<Result>(query: PromiseLike<Result>): Promise<Result> {
  try {
    return await query;
  } catch (cause) {
    throw unavailable(cause);
  }
}

export function unavailable(cause: unknown): LedgerError {
  const { message, code } = cause as NodeJS.ErrnoException;
  return new LedgerError("unavailable", `The ledger's database is not available: ${message || code}.`, { cause });
}

export function tampered(index: number | undefined, what: string): LedgerError {
  return new LedgerError("tampered", `${what} The database was changed from outside: run flowledger verify.`, {
    index,
  });
}
