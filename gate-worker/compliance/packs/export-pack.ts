import type { Manifest, Scope } from "../../../evidence/pack/manifest.ts";
import { manifestSpan } from "../../../evidence/pack/manifest.ts";
import { findPeriod } from "../../../evidence/pack/plan.ts";
import { type PackOrder, writePack } from "../../../evidence/pack/write-pack.ts";
import { assumeEvent, type Body } from "../../../flow/events/event.ts";
import { rootRunId, runStream } from "../../../flow/events/streams.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { toBase64 } from "../../../ledger/format/base64.ts";
import type { Checkpoint } from "../../../ledger/format/checkpoint.ts";
import type { LogReader } from "../../../ledger/log.ts";
import { precedes } from "../../../ledger/succession.ts";
import type { Services } from "../../core/index.ts";
import { currentTime } from "../../core/index.ts";
import type { Anchorer } from "../../integrity/index.ts";
import { isOnline } from "../../integrity/index.ts";
import { resolveRun } from "../runs.ts";
import { packOrder } from "./pack-order.ts";
import { permitExport } from "./permit-export.ts";

export interface PackRequest extends Body<"pack.exported"> {
  /** Ends the period at the last event that the anchors vouch for, in place of asking them now. */
  readonly anchored?: boolean | undefined;
  /** Checkpoints that the pack must be shown to extend. */
  readonly since?: readonly Checkpoint[] | undefined;
}

/** A pack that is permitted, recorded and anchored, and of which no byte is written yet. */
export interface PreparedPack {
  readonly scope: Exclude<Scope, { kind: "case" }>;
  /** What its verifier will find wanting, in sentences. */
  readonly warnings: readonly string[];
  /** The first of its events that an anchor in force has not vouched for, if there is one. */
  readonly unanchoredFrom: number | undefined;
  write(sink: WritableStream<Uint8Array>, hooks?: Pick<PackOrder, "attachment" | "progress">): Promise<Manifest>;
}

export async function preparePack(
  services: Services,
  anchorer: Anchorer,
  actor: string,
  { anchored = false, since = [], ...asked }: PackRequest,
): Promise<PreparedPack> {
  const { log, gate } = services;
  const run = await checkRequest(services, actor, asked);
  if (run && anchored) throw new Refusal("invalid", "A pack of one run ends with the run, and not at an anchor.");
  for (const checkpoint of since) await requireExtended(log, checkpoint);
  if (anchored && !anchorer.reach.all) throw new Refusal("conflict", "No event is anchored yet.");

  const exported = await gate.record((recorder) => {
    permitExport(recorder.governance, { actor, time: recorder.time }, asked, run?.system);
    return recorder.append("pack.exported", actor, run ? { ...asked, run: run.id } : asked);
  });
  const size = (anchored && anchorer.reach.all) || exported.index + 1;
  const scope: PreparedPack["scope"] =
    run === undefined
      ? { ...(await findPeriod(log, size, asked)), system: asked.system }
      : { kind: "run", run: run.root };

  const needed = scope.kind === "period" ? manifestSpan(scope).to : size;
  const warnings = anchored ? [] : await askAnchors(anchorer, needed);
  if (scope.kind === "period" && asked.until !== null && scope.until === null) {
    warnings.push("The pack does not reach the end of the period that was asked for.");
  }
  const reach = anchorer.reach.all ?? needed;
  const unanchoredFrom = reach < (run?.end ?? needed) ? reach : undefined;
  if (unanchoredFrom !== undefined) warnings.push(describeUnanchored(unanchoredFrom));

  const order = await packOrder(services, anchorer.book, {
    scope,
    content: asked.content,
    since: since.map((each) => each.size),
  });
  return { scope, warnings, unanchoredFrom, write: (sink, hooks) => writePack(log, { ...order, ...hooks }, sink) };
}

const describeUnanchored = (from: number) =>
  `The events from ${from} on lack an anchor, so a verifier may answer that their time is not proved.`;

/** Asks each anchor that has vouched for fewer than `size` events. Returns the failures, in sentences. */
async function askAnchors(anchorer: Anchorer, size: number): Promise<string[]> {
  const owing = anchorer.book.standings.filter((each) => isOnline(each) && (each.recorded?.body.size ?? 0) < size);
  const attempts = await anchorer.anchor(owing);
  return attempts.flatMap((each) => ("error" in each ? `${each.anchor} failed. ${each.error.message}` : []));
}

/** Says beforehand if the pack would lack an anchor, since a download has nowhere to say so. It exports nothing. */
export async function foreseeUnanchored(
  services: Services,
  anchorer: Anchorer,
  actor: string,
  asked: Body<"pack.exported">,
) {
  const run = await checkRequest(services, actor, asked);
  const { log } = services;
  const period = run ? undefined : await findPeriod(log, log.head.size, asked);
  const needed = period ? manifestSpan(period).to : (run?.end ?? 0);
  const failures = await askAnchors(anchorer, needed);
  const reach = anchorer.reach.all ?? needed;
  if (reach >= needed) return undefined;
  const canEndEarlier = period !== undefined && reach > period.first;
  return { warning: [...failures, describeUnanchored(reach)].join(" "), canEndEarlier };
}

/** Throws the refusal that `preparePack` would, and records nothing. For a pack of one run, it finds that run. */
async function checkRequest(services: Services, actor: string, asked: Body<"pack.exported">) {
  const { log, gate, clock } = services;
  const who = { actor, time: currentTime({ clock }) };
  if (asked.run === undefined) return void permitExport(gate.governance, who, asked, undefined);
  if (asked.from || asked.until || asked.system) {
    throw new Refusal("invalid", "A pack is of a period or of one run, and not of both.");
  }
  const id = await resolveRun(services, asked.run);
  const root = rootRunId(id);
  const events = (await log.stream(runStream(root))).map(assumeEvent);
  const [opened] = events;
  if (opened?.type !== "run.opened") throw new Refusal("not-found", `There is no run ${root}.`);
  permitExport(gate.governance, who, asked, opened.body.system);
  return { id, root, system: opened.body.system, end: (events.at(-1) ?? opened).index + 1 };
}

async function requireExtended(log: LogReader, { origin, size, root }: Checkpoint): Promise<void> {
  if (origin !== log.origin && !precedes(origin, log.origin)) {
    throw new Refusal("invalid", `The checkpoint is of ${origin}, and not of this log.`);
  }
  if (size > log.head.size || (await log.rootAt(size)) !== toBase64(root)) {
    throw new Refusal("conflict", `This log does not extend the checkpoint of ${size} events.`);
  }
}
