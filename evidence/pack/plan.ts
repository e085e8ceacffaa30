import { assumeEvent } from "../../flow/events/event.ts";
import { GOVERNANCE, rootRunId, runOfStream, runStream } from "../../flow/events/streams.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Leaf } from "../../ledger/format/leaf.ts";
import type { Span } from "../../ledger/format/proof.ts";
import type { LogReader } from "../../ledger/log.ts";
import { manifestSpan, type Period, type Scope } from "./manifest.ts";
import { readRoutine } from "./routine.ts";

const PAGE = 1000;

/** Which leaves a pack holds: some here and there, in order, and then all of a span. */
export interface Plan {
  readonly scattered: readonly number[];
  readonly span: Span;
  /** The events that it is evidence of, in order, and the index from which their receipts are not among its leaves. */
  readonly anchored: { readonly spans: readonly Span[]; readonly from: number };
}

/** The events among the first `size` whose time is from `from` and before `until`. */
export async function findPeriod(
  log: LogReader,
  size: number,
  { from, until }: Pick<Period, "from" | "until">,
): Promise<Period> {
  const first = from === null ? 0 : await firstAt(log, size, from);
  const end = until === null ? size : await firstAt(log, size, until);
  // With no later event to close it, the period is not shown to be over, and ends with the last event instead.
  return { kind: "period", from, until: end < size ? until : null, first, end };
}

async function firstAt(log: LogReader, size: number, time: string): Promise<number> {
  let [low, high] = [0, size];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const [leaf] = await log.leaves([middle]);
    if (leaf && leaf.entry.time < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

export async function planPack(log: LogReader, scope: Scope, size: number): Promise<Plan> {
  if (scope.kind === "run") {
    const family = await familyOf(log, rootRunId(scope.run), size);
    if (family.length === 0) throw new Refusal("not-found", `There is no run ${scope.run}.`);
    const end = family.reduce((last, index) => Math.max(last, index)) + 1;
    const scattered = inOrder([await governanceBefore(log, end), family]);
    return { scattered, span: { from: end, to: end }, anchored: anchorEach(inOrder([family])) };
  }
  if (scope.kind === "case") {
    const { end } = scope;
    const parts = [await governanceBefore(log, end), [...scope.events]];
    for (const root of scope.runs) parts.push(await familyOf(log, root, end));
    const [governance = [], ...gathered] = parts;
    const anchored = anchorEach(inOrder([governance.filter((index) => index >= scope.case), ...gathered]));
    return { scattered: inOrder(parts), span: { from: end, to: end }, anchored };
  }
  const span = manifestSpan(scope);
  const routine = (await readRoutine(log, span.from)).map(({ entry }) => entry.index);
  const parts = [await governanceBefore(log, span.from), routine];
  for (const root of await runsUnderWay(log, span)) parts.push(await familyOf(log, root, span.from));
  return { scattered: inOrder(parts), span, anchored: { spans: [span], from: span.to } };
}

export const countPlanned = ({ scattered, span }: Plan): number => scattered.length + span.to - span.from;

export async function* readPlannedLeaves(log: LogReader, { scattered, span }: Plan): AsyncGenerator<readonly Leaf[]> {
  for (let at = 0; at < scattered.length; at += PAGE) yield await log.leaves(scattered.slice(at, at + PAGE));
  if (span.from < span.to) yield* log.read(span.from, span.to);
}

const anchorEach = (indexes: number[]): Plan["anchored"] => ({
  spans: indexes.map((index) => ({ from: index, to: index + 1 })),
  from: 0,
});

const inOrder = (parts: number[][]): number[] => parts.flat().sort((one, other) => one - other);

async function governanceBefore(log: LogReader, end: number): Promise<number[]> {
  return (await log.stream(GOVERNANCE)).map(({ entry }) => entry.index).filter((index) => index < end);
}

/** The root runs that began before the span and go on inside it. */
async function runsUnderWay(log: LogReader, span: Span): Promise<Set<string>> {
  const underWay = new Set<string>();
  if (span.from === 0) return underWay;
  const begunInside = new Set<string>();
  for await (const page of log.read(span.from, span.to)) {
    for (const { entry } of page) {
      const run = runOfStream(entry.stream);
      if (run === undefined) continue;
      const root = rootRunId(run);
      if (run === root && entry.seq === 0) begunInside.add(root);
      else if (!begunInside.has(root)) underWay.add(root);
    }
  }
  return underWay;
}

/** A root run replays only together with all its children: they share values and one bit budget. */
async function familyOf(log: LogReader, root: string, end: number): Promise<number[]> {
  const indexes: number[] = [];
  const runs = [root];
  for (const run of runs) {
    for (const event of (await log.stream(runStream(run))).map(assumeEvent)) {
      if (event.index >= end) break;
      indexes.push(event.index);
      if (event.type === "run.forked") runs.push(event.body.child);
    }
  }
  return indexes;
}
