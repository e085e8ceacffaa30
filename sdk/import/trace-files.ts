import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { textOfFile } from "../../flow/content/text.ts";
import type { Trace } from "../../flow/content/trace.ts";
import { Refusal } from "../../flow/refusal.ts";
import { readTraces } from "./read-traces.ts";

/** A file is read whole. */
const LARGEST_FILE_MIB = 128;
const TRACE_FILE = /\.(?:json|jsonl|ndjson)$/i;
const HIDDEN = /(?:^|[/\\])\./;

/** The trace files in a folder and below it, by their paths from it, in order. Hidden ones are left out. */
export function traceFilesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && TRACE_FILE.test(entry.name))
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !HIDDEN.test(path))
    .sort();
}

/** The runs in a file. Throws what is wrong with it. */
export function readTraceFile(path: string): Trace[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Refusal("invalid", "There is no such file or folder.");
  if (stats.isDirectory()) throw new Refusal("invalid", "The folder holds no .json, .jsonl or .ndjson file.");
  if (!stats.isFile()) throw new Refusal("invalid", "This is not a regular file.");
  if (stats.size > LARGEST_FILE_MIB * 2 ** 20) {
    throw new Refusal("limit", `The file is larger than ${LARGEST_FILE_MIB} MiB. Split it into several.`);
  }
  return readTraces(textOfFile(readFileSync(path)));
}
