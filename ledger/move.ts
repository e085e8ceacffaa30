import { existsSync, renameSync } from "node:fs";
import type { Sql, TransactionSql } from "postgres";
import { copyTable } from "../db/copy-table.ts";
import type { Connections, Database } from "../db/database.ts";
import { openEmbedded } from "../db/embedded.ts";
import { DatabaseError } from "../db/error.ts";
import { tableNames } from "../db/grants.ts";
import { upgrade } from "../db/migrate.ts";
import { embeddedFolder, movedFile, movedTo, refuseIfMoved } from "../db/moved.ts";
import { keepPartitions } from "../db/partitions.ts";
import { attachDrizzle } from "../db/query.ts";
import { connectToServer } from "../db/server.ts";
import { syncPath } from "../db/sync-path.ts";
import { isLedgerError, LedgerError } from "./format/error.ts";
import { keyFolderPath } from "./key-folder.ts";
import { readKeys } from "./keys.ts";
import type { Head } from "./log.ts";
import { readHead, readHeadRow } from "./store/head.ts";
import { Secrets } from "./store/secrets.ts";
import type { Store } from "./store/store.ts";
import { Tree } from "./store/tree.ts";
import { keysUnderHead } from "./succession.ts";
import { writeSynced } from "./synced-file.ts";
import { verifyLog } from "./verify.ts";

export interface Move {
  readonly folder: string;
  /** The Postgres server. */
  readonly url: string;
  onProgress(what: string, done: number, total: number): void;
}

/** They describe a database's own schema. */
const NOT_COPIED = ["migrations", "partition_pins"];

export const oldCopyPath = (folder: string): string => `${embeddedFolder(folder)}.moved`;

/**
 * Copies the embedded database to a server in one transaction, and retires it. The embedded one is barred before that
 * commits, so at no moment can both go on. After an interruption, the same move finishes the job.
 */
export async function moveToServer(move: Move): Promise<Head> {
  const { folder, url } = move;
  if (!existsSync(embeddedFolder(folder))) {
    refuseIfMoved(folder);
    throw new LedgerError("not-found", `There is no embedded database in ${folder}. Check --data.`);
  }
  const target = await connectToServer(url);
  const head = await openEmbedded(folder, { toMove: true })
    .then((source) => copyLog(source, target, move).finally(source.close))
    .finally(target.close);
  renameSync(embeddedFolder(folder), oldCopyPath(folder));
  syncPath(folder);
  return head;
}

async function copyLog(source: Connections, target: Connections, { folder, onProgress }: Move): Promise<Head> {
  const address = addressOf(target.sql);
  const begun = movedTo(folder);
  if (begun !== undefined && begun !== address) {
    throw new DatabaseError("moved", `This log may have reached ${begun} already, so it can move only there.`);
  }
  await upgrade(source);
  const keys = readKeys(keyFolderPath(folder));
  const secrets = new Secrets(await keysUnderHead(source, keys));
  const head = await readHead({ sql: source.sql, secrets });
  const tables = (await tableNames(source.sql)).filter((table) => !NOT_COPIED.includes(table));
  const foreign = (await tableNames(target.sql)).find((table) => ![...NOT_COPIED, ...tables].includes(table));
  if (foreign !== undefined) throw notEmpty(address, `it has a table ${foreign}`);
  await upgrade(target);
  const hasArrived = () => holds({ sql: target.sql, secrets }, head);
  if (begun !== undefined && (await hasArrived())) return head;
  await requireEmpty(target.sql, tables, address);

  const database: Database = { ...source, drizzle: attachDrizzle(source.sql), embedded: true };
  const found = await verifyLog({ database, keys, folder, onProgress: (...count) => onProgress("Checking", ...count) });
  if (!found.ok) throw new LedgerError("tampered", `Nothing was moved: the log does not verify. ${found.message}`);

  await keepPartitions(target.sql, head.size);
  await target.sql.begin(async (to) => {
    // Keeps a server that starts meanwhile from beginning a log of its own there.
    await to`lock table head in exclusive mode`;
    await to`select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`;
    await requireEmpty(to, tables, address);
    await source.sql.begin(async (from) => {
      for (const table of tables) await copyTable(from, to, table, (...count) => onProgress(table, ...count));
    });
    await writeSynced(movedFile(folder), `${address}\n`);
  });
  if (!(await hasArrived())) throw new LedgerError("tampered", `${address} does not hold the log that was copied.`);
  return head;
}

/** With no user and no password in it. */
function addressOf({ options: { host, port, database } }: Sql): string {
  return `${host.map((name, place) => `${name}:${port[place]}`).join(",")}/${database}`;
}

/** The log may have grown there since. */
async function holds(store: Store, { size, root }: Head): Promise<boolean> {
  try {
    const { head, authentic } = await readHeadRow(store);
    if (!head || !authentic || head.size < size) return false;
    return (await (await Tree.load(store, head)).rootAt(size)) === root;
  } catch (error) {
    if (isLedgerError(error, "wrong-keys")) return false;
    throw error;
  }
}

/** Raw, like the copy: it takes whatever tables the catalog lists. */
async function requireEmpty(sql: Sql | TransactionSql, tables: readonly string[], address: string): Promise<void> {
  for (const table of tables) {
    if ((await sql`select from ${sql(table)} limit 1`).length > 0) throw notEmpty(address, `${table} has rows`);
  }
}

function notEmpty(address: string, why: string): DatabaseError {
  return new DatabaseError("unsupported", `Nothing was moved: ${address} is not empty (${why}).`);
}
