import { drizzle } from "drizzle-orm/postgres-js";
import type { Database } from "./database.ts";
import { migrate } from "./migrate.ts";
import { connectToServer } from "./server.ts";

export interface DatabaseOptions {
  /** A Postgres server. Without one, the database is embedded. */
  readonly url?: string | undefined;
  /** The data folder. The embedded database lives in `database` inside it. */
  readonly folder: string;
}

/** Connects, and applies the migrations that are missing. */
export async function openDatabase({ url, folder }: DatabaseOptions): Promise<Database> {
  const connections = url ? await connectToServer(url) : await (await import("./embedded.ts")).openEmbedded(folder);
  try {
    await migrate(connections.sql);
  } catch (error) {
    await connections.close();
    throw error;
  }
  return { ...connections, drizzle: drizzle(connections.sql), embedded: !url };
}
