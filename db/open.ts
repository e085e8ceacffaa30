import type { Connections, Database } from "./database.ts";
import { requireServerRights } from "./grants.ts";
import { migrate } from "./migrate.ts";
import { attachDrizzle } from "./query.ts";
import { connectToServer } from "./server.ts";

export interface DatabaseOptions {
  /** A Postgres server. Without one, the database is embedded. */
  readonly url?: string | undefined;
  /** The data folder. The embedded database lives in `database` inside it. */
  readonly folder: string;
}

/** Leaves the schema as it is. */
export async function connect({ url, folder }: DatabaseOptions): Promise<Connections> {
  return url ? connectToServer(url) : (await import("./embedded.ts")).openEmbedded(folder);
}

/** Connects, and applies the migrations that are missing. */
export async function openDatabase({ url, folder }: DatabaseOptions): Promise<Database> {
  const connections = await connect({ url, folder });
  try {
    await migrate(connections.sql);
    if (url) await requireServerRights(connections.sql);
  } catch (error) {
    await connections.close();
    throw error;
  }
  return { ...connections, drizzle: attachDrizzle(connections.sql), embedded: !url };
}
