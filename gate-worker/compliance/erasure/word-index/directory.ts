import { and, eq } from "drizzle-orm";
import { subjectIndex } from "../../../../db/schema/subjects.ts";
import { assumeEvent } from "../../../../flow/events/event.ts";
import { CHECKS } from "../../../../flow/events/streams.ts";
import { recoveriesView } from "../../../../flow/governance/recovery.ts";
import type { Head } from "../../../../ledger/log.ts";
import { ask } from "../../../../ledger/store/store.ts";
import { type Services, seal, unseal } from "../../../core/index.ts";
import type { Segment } from "./segments.ts";

const VERSION = 1;

/**
 * Which ranges of the log are indexed. Content only ever shrinks, so a directory that someone puts back from earlier
 * still leads to all of it.
 */
export interface Directory {
  /** No segment reaches past it, and none holds what was erased before it. */
  readonly head: Head;
  /** Of the hashes. It is secret, so that the size of a bucket says nothing of a word that someone guesses. */
  readonly seed: number;
  /** In order. A search reads what lies between and after them. */
  readonly segments: readonly Segment[];
}

export interface StoredDirectory {
  /** Nothing if it is missing, altered, or was made under other circumstances. */
  readonly directory: Directory | undefined;
  /** The row as it was read, which a write must still find. */
  readonly data: Uint8Array | undefined;
  /** Of the log, as far as the directory was held against it. */
  readonly head: Head;
}

const isDirectory = and(eq(subjectIndex.segment, 0), eq(subjectIndex.bucket, 0));

const deriveKey = ({ keys }: Services) => keys.secret.derive("subject index");

/** Unicode says what a word is, and a restore can bring back erased content. */
const formatHeading = ({ gate }: Services) =>
  `${VERSION} ${process.versions.unicode} ${recoveriesView(gate.governance).at(-1)?.recovered.index ?? ""}`;

/** Damage is repaired from a backup, which can bring back content that the index has forgotten. */
async function wasDamagedSince({ log }: Services, size: number): Promise<boolean> {
  for await (const page of log.streamFrom(CHECKS, size))
    if (page.map(assumeEvent).some(({ type, body }) => type === "log.checked" && body.damage !== null)) return true;
  return false;
}

export async function readDirectory(services: Services): Promise<StoredDirectory> {
  const { database, log } = services;
  const [row] = await ask(database.drizzle.select().from(subjectIndex).where(isDirectory));
  const plain = row && unseal(deriveKey(services), formatHeading(services), row.data);
  if (!plain) return { directory: undefined, data: row?.data, head: log.head };
  const directory: Directory = JSON.parse(plain);
  const { size, root } = directory.head;
  if (size > log.head.size) await log.refresh();
  const { head } = log;
  const holds = size <= head.size && (await log.rootAt(size)) === root && !(await wasDamagedSince(services, size));
  return { directory: holds ? directory : undefined, data: row.data, head };
}

/** Gives nothing if someone else has written it since it was read. */
export async function replaceDirectory(services: Services, read: StoredDirectory, directory: Directory) {
  const { drizzle } = services.database;
  const data = seal(deriveKey(services), formatHeading(services), JSON.stringify(directory));
  const { count } = await ask(
    read.data
      ? drizzle
          .update(subjectIndex)
          .set({ data })
          .where(and(isDirectory, eq(subjectIndex.data, Buffer.from(read.data))))
      : drizzle.insert(subjectIndex).values({ segment: 0, bucket: 0, data }).onConflictDoNothing(),
  );
  return count > 0 ? { directory, data, head: read.head } : undefined;
}
