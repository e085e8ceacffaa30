import type { Database } from "../db/database.ts";
import { Follower } from "./follower.ts";
import type { Keys } from "./keys.ts";
import type { Decider, Log, LogReader, StreamRules } from "./log.ts";
import { Notary } from "./notary.ts";
import { readerOf } from "./reader.ts";
import { createHead, readHead } from "./store/head.ts";
import { storeOf } from "./store/store.ts";
import { Writer } from "./write/writer.ts";

export interface LogPlace {
  readonly database: Database;
  readonly keys: Keys;
  /** The data folder, where the newest checkpoint is kept. */
  readonly folder: string;
}

export interface LogOptions extends LogPlace {
  readonly decider: Decider;
  /** Milliseconds since 1970. */
  readonly clock?: (() => number) | undefined;
}

/** Refuses a log that is another's, that was tampered with at its head, or that lacks what was signed. */
export async function openLog({ database, keys, folder, decider, clock = Date.now }: LogOptions): Promise<Log> {
  const store = storeOf(database, keys);
  const follower = await Follower.start(store, decider);
  const notary = new Notary(follower, keys, folder);
  await notary.checkSaved();
  if (follower.tree.head.size === 0) {
    await createHead(store);
    // Another instance may have got there first, with other keys.
    await readHead(store);
  }
  await notary.checkpoint();
  follower.decider = decider;
  follower.subscribe(() => notary.checkpointSoon());
  const writer = new Writer({ follower, notary, clock, shared: !database.embedded });
  const writing: Omit<Log, keyof LogReader> = {
    write: (write) => writer.write(write),
    close: () => writer.close().then(() => notary.close()),
  };
  return Object.assign(readerOf(follower, notary), writing);
}

/** For a process that only reads. It sees new events when it calls `refresh`, and holds nothing that needs closing. */
export async function openReader(options: LogPlace & { readonly streams: StreamRules }): Promise<LogReader> {
  const follower = await Follower.start(storeOf(options.database, options.keys), options.streams);
  const notary = new Notary(follower, options.keys, options.folder);
  await notary.checkSaved();
  return readerOf(follower, notary);
}
