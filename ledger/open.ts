import type { Database } from "../db/database.ts";
import { Follower } from "./follower.ts";
import type { Keys } from "./keys.ts";
import type { Decider, Log, LogReader, StreamRules } from "./log.ts";
import { Notary } from "./notary.ts";
import { createLogReader } from "./reader.ts";
import type { ReplicaOptions } from "./replica.ts";
import { rewriteRows } from "./rotation/rewrite.ts";
import { expireClaims } from "./store/expire-claims.ts";
import { createHead, readHead } from "./store/head.ts";
import { createStore } from "./store/store.ts";
import { keysUnderHead } from "./succession.ts";
import { look } from "./write/look.ts";
import { type GateProcess, Turns } from "./write/turns.ts";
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
  /** Set in the background process, which writes in turns that the gate gives it, and signs no checkpoint itself. */
  readonly gateProcess?: GateProcess | undefined;
  readonly replica?: ReplicaOptions | undefined;
}

/** Refuses a log that is another's, that was tampered with at its head, or that lacks what was signed. */
export async function openLog(options: LogOptions): Promise<Log> {
  const { database, folder, decider, clock = Date.now, gateProcess } = options;
  const keys = await keysUnderHead(database, options.keys);
  const store = createStore(database, keys);
  const follower = await Follower.start(store, decider);
  const notary = new Notary(follower, keys, folder);
  await notary.checkKnown();
  if (follower.tree.head.size === 0) {
    await createHead(store);
    // Another instance may have got there first, with other keys.
    await readHead(store);
  }
  follower.decider = decider;
  const turns = gateProcess && new Turns(follower, gateProcess);
  const writer = new Writer({ follower, notary, clock, shared: !database.embedded, turns });
  const writing: Omit<Log, keyof LogReader> = {
    write: (write) => (turns && write.readsOnly ? look(follower, clock, write) : writer.write(write)),
    standBack: (turn) => follower.mutex.run(() => turn().then(() => follower.catchUp())),
    rewrite: (rewriting) => rewriteRows(follower, database.sql, rewriting),
    expireKeys: () => expireClaims(follower, database.sql),
    close: () =>
      writer
        .close()
        .then(() => decider.close?.())
        .then(() => (gateProcess ? undefined : notary.close())),
  };
  const log = Object.assign(createLogReader(follower, notary, options.replica), writing);
  if (gateProcess) return Object.assign(log, { checkpoint: () => checkpointFrom(gateProcess, follower) });
  await notary.checkpoint();
  follower.subscribe(() => notary.checkpointSoon());
  return log;
}

/** Its callers go on to prove things at its size, so this process must have come as far. */
async function checkpointFrom(gateProcess: GateProcess, follower: Follower): Promise<string> {
  const note = await gateProcess.checkpoint();
  await follower.refresh();
  return note;
}

/** For a process that only reads. It sees new events when it calls `refresh`, and holds nothing that needs closing. */
export async function openReader(options: LogPlace & { readonly streams: StreamRules }): Promise<LogReader> {
  const keys = await keysUnderHead(options.database, options.keys);
  const follower = await Follower.start(createStore(options.database, keys), options.streams);
  const notary = new Notary(follower, keys, options.folder);
  await notary.checkKnown();
  return createLogReader(follower, notary);
}
