import { BlobReader, ERR_UNSAFE_FILENAME, type FileEntry, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { errorMessage } from "../../flow/wording.ts";
import {
  Flaw,
  MAX_FILES,
  type PackFile,
  type PackFiles,
  streamChunks,
  tooManyFiles,
  withoutWrappingFolder,
} from "./files.ts";

/** Leaves carry hashes, and shrink about tenfold. Content, which can shrink by any amount, is stored as it is. */
const MAX_EXPANSION = 100;
const EXPANSION_ALLOWANCE_BYTES = 32 * 1024 * 1024;

/** Lists a zip without unpacking it. No file is ever written to disk, or inflated past its stated size. */
export async function readZip(zip: Blob): Promise<PackFiles> {
  const files = new Map<string, PackFile>();
  let unpacked = 0;
  for (const entry of await listEntries(zip)) {
    if (entry.symlink) throw new Flaw(entry.filename, "is a link, and a pack holds only files.");
    unpacked += entry.uncompressedSize;
    if (unpacked > zip.size * MAX_EXPANSION + EXPANSION_ALLOWANCE_BYTES) {
      throw new Flaw(entry.filename, `would unpack to over ${MAX_EXPANSION} times the zip's size, like a zip bomb.`);
    }
    files.set(entry.filename, { bytes: entry.uncompressedSize, chunks: () => inflate(entry) });
  }
  return withoutWrappingFolder(files);
}

async function listEntries(zip: Blob): Promise<FileEntry[]> {
  // "strict" refuses what two zip tools could read differently: repeated names, stray data, headers that disagree.
  const reader = new ZipReader(new BlobReader(zip), { strictness: "strict", checkCrc32: true, useWebWorkers: false });
  const entries: FileEntry[] = [];
  let listed = 0;
  try {
    for await (const entry of reader.getEntriesGenerator()) {
      if (++listed > MAX_FILES) throw tooManyFiles();
      if (!entry.directory) entries.push(entry);
    }
  } catch (cause) {
    if (cause instanceof Flaw) throw cause;
    const { filename, reason } = cause as { filename?: string; reason?: string };
    if (errorMessage(cause) === ERR_UNSAFE_FILENAME) throw new Flaw(filename, "is a path outside the pack.", { cause });
    throw new Flaw(undefined, `This is not a zip, or it is damaged: ${reason ?? errorMessage(cause)}.`, { cause });
  }
  return entries;
}

async function* inflate(entry: FileEntry): AsyncIterable<Uint8Array> {
  let fail: (reason: unknown) => void = () => undefined;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      fail = (reason) => controller.error(reason);
    },
  });
  // The stream is closed only once the checksum has passed, and fails even if no byte was written to it.
  entry
    .getData(writable, { preventClose: true })
    .then(() => writable.close())
    .catch(fail);
  try {
    yield* streamChunks(readable);
  } catch (cause) {
    throw new Error(`is damaged inside the zip: ${errorMessage(cause) || "it does not inflate"}.`, { cause });
  }
}
