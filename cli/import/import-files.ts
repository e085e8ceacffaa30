import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Trace } from "../../flow/content/trace.ts";
import { isRefusal } from "../../flow/refusal.ts";
import { importerKey, importTrace } from "../../gate-worker/agents/index.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import { isLedgerError } from "../../ledger/format/error.ts";
import { readTraceFile, traceFilesIn } from "../../sdk/import/trace-files.ts";

export interface TraceFile {
  /** As its user would write it. */
  readonly name: string;
  readonly path: string;
}

export interface ImportedCall {
  readonly tool: string;
  readonly verdict: "allow" | "block";
}

/** `run` counts from 0, and is there only if the file holds several. */
export type Outcome = { readonly file: string; readonly filesRead: number; readonly run?: number | undefined } & (
  | { readonly added: boolean; readonly calls: readonly ImportedCall[] }
  | { readonly fault: string }
);

/** Enough to fill a commit, and little enough that a live gate's calls do not wait long behind an import. */
const RUNS_IN_FLIGHT = 64;
const BYTES_IN_FLIGHT = 16 * 2 ** 20;

/** A path that names no trace file stays as it is, so that reading it says why. */
export function filesAt(names: readonly string[], from: string): TraceFile[] {
  return names.flatMap((name) => {
    const path = resolve(from, name);
    const inside = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? traceFilesIn(path) : [];
    return inside.length === 0
      ? { name, path }
      : inside.map((file) => ({ name: join(name, file), path: join(path, file) }));
  });
}

/** Sends each run through the gate, several at a time, and gives the outcomes in the files' order. */
export async function* importFiles(services: Services, system: string, files: readonly TraceFile[]) {
  const key = await importerKey(services, system);
  const flying: Promise<Outcome>[] = [];
  let bytes = 0;
  for (const [filesRead, { name: file, path }] of files.entries()) {
    const traces = tracesOrFault(path);
    if (typeof traces === "string") {
      flying.push(Promise.resolve({ file, filesRead, fault: traces }));
      continue;
    }
    const bytesPerRun = statSync(path).size / traces.length;
    for (const [at, trace] of traces.entries()) {
      const place = { file, filesRead, run: traces.length > 1 ? at : undefined };
      const outcome = importRun(services, key, system, place, trace);
      // It is awaited in its turn. Until then, a failure must not count as unhandled.
      outcome.catch(() => {});
      flying.push(outcome);
      bytes += bytesPerRun;
      if (flying.length < RUNS_IN_FLIGHT && bytes < BYTES_IN_FLIGHT) continue;
      yield* flying.splice(0);
      bytes = 0;
    }
  }
  yield* flying;
}

function tracesOrFault(path: string): Trace[] | string {
  try {
    return readTraceFile(path);
  } catch (error) {
    if (error instanceof Error && "code" in error) return error.message;
    throw error;
  }
}

async function importRun(
  services: Services,
  key: string,
  system: string,
  place: Pick<Outcome, "file" | "filesRead" | "run">,
  trace: Trace,
): Promise<Outcome> {
  const title = place.run === undefined ? place.file : `${place.file}, run ${place.run}`;
  const tools = trace.steps.flatMap((step) => (step.kind === "calls" ? step.calls.map(({ tool }) => tool) : []));
  try {
    const { added, verdicts } = await importTrace(services, key, { system, title, trace });
    return { ...place, added, calls: verdicts.map((verdict, call) => ({ tool: tools[call] ?? "", verdict })) };
  } catch (error) {
    if (isRefusal(error) || isLedgerError(error, "leaf-too-large")) return { ...place, fault: error.message };
    throw error;
  }
}
