import type { Connections, Database } from "./database.ts";
import { DatabaseError } from "./error.ts";
import { requireServerRights } from "./grants.ts";
import { countMissingMigrations, type MigrationProgress, upgrade } from "./migrate.ts";
import { attachDrizzle } from "./query.ts";
import { connectToServer } from "./server.ts";

export interface DatabaseOptions {
  /** A Postgres server. Without one, the database is embedded. */
  readonly url?: string | undefined;
  /** The data folder. The embedded database lives in `database` inside it. */
  readonly folder: string;
  /** Refuses an earlier schema in place of migrating it, and needs no right to write. */
  readonly readsOnly?: boolean | undefined;
  readonly onMigrating?: MigrationProgress | undefined;
}

/** Leaves the schema as it is. */
export async function connect({ url, folder }: DatabaseOptions): Promise<Connections> {
  return url ? connectToServer(url) : (await import("./embedded.ts")).openEmbedded(folder);
}

/** Connects, and applies the migrations that are missing. */
export async function openDatabase({ url, folder, readsOnly, onMigrating }: DatabaseOptions): Promise<Database> {
  const connections = await connect({ url, folder });
  try {
    if (!readsOnly) {
      await upgrade(connections, onMigrating);
      if (url) await requireServerRights(connections.sql);
    } else if ((await countMissingMigrations(connections.sql)) > 0) {
      throw new DatabaseError(
        "unsupported",
        "Not checked: the database has an earlier release's schema, and a check changes nothing. Use that release, or run flowledger migrate first, on a copy if this is evidence.",
      );
    }
  } catch (error) {
    await connections.close();
    throw error;
  }
  return { ...connections, drizzle: attachDrizzle(connections.sql), embedded: !url };
}
