import type { Database } from "../db/database.ts";
import type { Leaf } from "./format/leaf.ts";
import { loadKeys } from "./keys.ts";
import type { Decider, Draft, Log } from "./log.ts";
import { type LogOptions, openLog } from "./open.ts";

/** Pins `governance` and the streams that start with `run`, which an event of the type `closed` ends. */
export function testDecider(): Decider & { seen: Leaf[]; rollBacks: number } {
  return {
    seen: [],
    rollBacks: 0,
    async caughtUp(leaves) {
      this.seen.push(...leaves);
    },
    async rolledBack() {
      this.rollBacks += 1;
    },
    pins: (stream) => stream === "governance" || stream.startsWith("run"),
    ends: (entry) => entry.type === "closed",
  };
}

export async function openTestLog(
  { database, folder }: { database: Database; folder: string },
  options: Partial<LogOptions> = {},
): Promise<Log> {
  return openLog({ database, folder, keys: await loadKeys(folder), decider: testDecider(), ...options });
}

export function draft(stream = "run-1", body: unknown = {}, type = "noted"): Draft {
  return { stream, type, actor: "tester", body };
}

/** Appends the drafts as one write. */
export function append(log: Log, ...drafts: Draft[]): Promise<Leaf[]> {
  return log.write({ decide: (transaction) => drafts.map((each) => transaction.append(each)) });
}

export function appendMany(log: Log, count: number, stream = "run-1"): Promise<Leaf[]> {
  return log.write({
    decide: (transaction) => Array.from({ length: count }, (_, n) => transaction.append(draft(stream, { n }))),
  });
}

export async function readWhole(log: Pick<Log, "read" | "head">): Promise<Leaf[]> {
  const leaves: Leaf[] = [];
  for await (const page of log.read(0, log.head.size)) leaves.push(...page);
  return leaves;
}
