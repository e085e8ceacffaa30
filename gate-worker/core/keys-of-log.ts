import { existsSync, rmSync } from "node:fs";
import { and, desc, eq, like, lt, or, sql } from "drizzle-orm";
import { query } from "../../db/query.ts";
import { events, head } from "../../db/schema/ledger.ts";
import { assumeEvent } from "../../flow/events/event.ts";
import { GOVERNANCE } from "../../flow/events/streams.ts";
import { anchoringView } from "../../flow/governance/anchoring.ts";
import type { Governance } from "../../flow/governance/state.ts";
import { isLedgerError, LedgerError } from "../../ledger/format/error.ts";
import { formatVkey } from "../../ledger/format/vkey.ts";
import { createKeyFolder, keyFolderPath, mountedKeyFolder } from "../../ledger/key-folder.ts";
import { type Keys, readKeys } from "../../ledger/keys.ts";
import type { LogReader } from "../../ledger/log.ts";
import type { LogPlace } from "../../ledger/open.ts";
import { readIndexes } from "../../ledger/read-leaves.ts";
import { hasSavedCheckpoint } from "../../ledger/saved-checkpoint.ts";
import { describeEarlierSecret } from "../../ledger/saved-secret.ts";
import { createHead, readHead } from "../../ledger/store/head.ts";
import { ask, createStore, type Store, tampered } from "../../ledger/store/store.ts";
import { Tree } from "../../ledger/store/tree.ts";
import { keysUnderHead } from "../../ledger/succession.ts";

type LogLocation = Omit<LogPlace, "keys">;

/** The keys of the log in this database, made only if there is no log yet. Others are refused before they sign. */
export async function keysOfLog(place: LogLocation): Promise<Keys> {
  const keyFolder = keyFolderPath(place.folder);
  if (!mountedKeyFolder() && !existsSync(keyFolder)) await createKeys(place, keyFolder);
  const keys = readKeys(keyFolder);
  const signing = await keysUnderHead(place.database, keys);
  const [inForce, ...retired] = await namedKeys(createStore(place.database, signing));
  const held = signing.signers.map(({ key }) => formatVkey(key));
  if (inForce !== undefined && !held.includes(inForce)) {
    throw new LedgerError("wrong-keys", `The log's key in force, ${inForce}, is not in ${keyFolder}. Copy it there.`);
  }
  if (retired.includes(held.at(-1) ?? "")) {
    throw new LedgerError("wrong-keys", `The log key with the highest number in ${keyFolder} is a retired one.`);
  }
  return keys;
}

/** For an instance whose data folder has not seen the rotation, and so cannot tell a head that was put back. */
export function requireRecordedSecret(governance: Governance, log: LogReader): void {
  const { inForce } = anchoringView(governance).secrets;
  if (inForce <= log.secrets.inForce) return;
  throw tampered(undefined, describeEarlierSecret(inForce));
}

async function createKeys({ database, folder }: LogLocation, keyFolder: string): Promise<void> {
  const lacksKeys = new LedgerError(
    "wrong-keys",
    `This log exists already, and its keys are not in ${keyFolder}. Give the --data that it was made with, or set FLOWLEDGER_KEYS_DIR.`,
  );
  const tables = query(database.urgent);
  const anyEvent = tables.select({ size: events.index }).from(events).limit(1);
  const anyRow = tables.select({ size: head.size }).from(head).unionAll(anyEvent);
  const hasLog = hasSavedCheckpoint(folder) || (await ask(anyRow)).length > 0;
  // An instance that shares the folder may have made both keys and log in the meantime.
  if (hasLog && !existsSync(keyFolder)) throw lacksKeys;
  if (hasLog || !(await createKeyFolder(keyFolder))) return;
  const store = createStore(database, readKeys(keyFolder));
  await createHead(store);
  await readHead(store).catch((error) => {
    if (!isLedgerError(error, "wrong-keys")) throw error;
    // Another instance has just begun the log with keys of its own. Ours belong to no log.
    rmSync(keyFolder, { recursive: true });
    throw lacksKeys;
  });
}

/** Newest first. The database only says where to look: what it hides here shows when the log is opened. */
async function namedKeys(store: Store): Promise<string[]> {
  const tree = await Tree.load(store, await readHead(store));
  const isOfType = (type: string) => like(events.leaf, `%"type":"${type}"%`);
  const namesKey = or(eq(events.seq, 0), isOfType("log-key.rotated"), isOfType("log.recovered"));
  // Adding to the index keeps the planner from walking the whole log's primary key instead of the stream's.
  const isCommitted = lt(sql`${events.index} + 0`, tree.head.size);
  const rows = await ask(
    query(store.sql)
      .select({ index: events.index })
      .from(events)
      .where(and(eq(events.stream, GOVERNANCE), isCommitted, namesKey))
      .orderBy(desc(events.seq)),
  );
  const indexes = rows.map(({ index }) => index);
  return (await readIndexes(store, tree, indexes)).map(assumeEvent).flatMap(({ type, body }) => {
    if (type === "log.recovered") return body.successor?.vkey ?? [];
    return type === "log.started" || type === "log-key.rotated" ? body.vkey : [];
  });
}
