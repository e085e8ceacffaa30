import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
import { syncPath } from "../../../db/sync-path.ts";
import type { Gap } from "../../../evidence/report/text/gaps.ts";
import type { Integrity } from "../../../evidence/report/text/summary.ts";
import type { Event } from "../../../flow/events/event.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../services.ts";

/**
 * A report is too large for the vault, so it is a file in the data folder, encrypted with a key of its own that only the
 * vault holds. Erasing that key destroys every copy of the file. The digest in the leaf authenticates it.
 */
export interface SealedFile {
  readonly file: string;
  readonly key: string;
}

/** What the vault holds of a report. */
export interface StoredReport extends SealedFile {
  /** The commitments of the names and reasons in it. Erasing one of those erases the report. */
  readonly quotes: readonly string[];
  /** The other texts that it took from the vault, for a subject search to find. */
  readonly versions: readonly string[];
  readonly firstPage: { readonly summary: string; readonly integrity: Integrity; readonly gaps: readonly Gap[] };
}

const CIPHER = "aes-256-ctr";

/** Each key encrypts one file. */
const COUNTER = Buffer.alloc(16);

export const reportsFolder = (folder: string): string => join(folder, "reports");

export const removeSealed = (folder: string, { file }: Pick<SealedFile, "file">): Promise<void> =>
  rm(join(reportsFolder(folder), file), { force: true });

export async function writeSealed<Result>(
  folder: string,
  report: number,
  write: (sink: WritableStream<Uint8Array>) => Promise<Result>,
): Promise<SealedFile & { digest: string; bytes: number; result: Result }> {
  await mkdir(reportsFolder(folder), { recursive: true, mode: 0o700 });
  const [key, file] = [randomBytes(32), `${report}-${randomBytes(8).toString("hex")}`];
  const [cipher, hash] = [createCipheriv(CIPHER, key, COUNTER), createHash("sha256")];
  let bytes = 0;
  const handle = await open(join(reportsFolder(folder), file), "wx", 0o600);
  try {
    const append = (chunk: Uint8Array) => {
      hash.update(chunk);
      bytes += chunk.length;
      return handle.appendFile(cipher.update(chunk));
    };
    const result = await write(new WritableStream({ write: append }));
    await handle.sync();
    await syncPath(reportsFolder(folder));
    return { file, key: key.toString("base64url"), digest: hash.digest("hex"), bytes, result };
  } catch (error) {
    await removeSealed(folder, { file });
    throw error;
  } finally {
    await handle.close();
  }
}

async function* readSealed(folder: string, { file, key }: SealedFile): AsyncGenerator<Uint8Array> {
  const decipher = createDecipheriv(CIPHER, Buffer.from(key, "base64url"), COUNTER);
  for await (const chunk of createReadStream(join(reportsFolder(folder), file))) yield decipher.update(chunk);
}

/** By the index of each report's order. One that was erased or purged is absent. */
export async function storedReports({ log }: Services, made: readonly Event<"report.made">[]) {
  const openings = await log.content(made.map(({ index, body }) => ({ at: index, commitment: body.stored })));
  const stored = new Map<number, StoredReport>();
  for (const { body } of made) {
    const opening = openings.get(body.stored);
    if (opening) stored.set(body.report, opening.content as StoredReport);
  }
  return stored;
}

/** The zip, once all of it has been checked against the digest in the ledger. */
export async function openStored(services: Services, made: Event<"report.made">): Promise<AsyncIterable<Uint8Array>> {
  const stored = (await storedReports(services, [made])).get(made.body.report);
  if (!stored) throw new Refusal("not-found", "This report was erased, or has outlived its retention period.");
  const hash = createHash("sha256");
  try {
    for await (const chunk of readSealed(services.folder, stored)) hash.update(chunk);
  } catch (cause) {
    throw new Refusal("conflict", "This report's file cannot be read from this server's data folder.", { cause });
  }
  if (hash.digest("hex") !== made.body.digest) throw new Refusal("conflict", "This report's file was changed.");
  return readSealed(services.folder, stored);
}
