import { assumeEvent, type Event, isRunEvent } from "../../flow/events/event.ts";
import { listCommitments } from "../../flow/replay/commitments.ts";
import type { ContentRef, LogReader } from "../../ledger/log.ts";
import { type Plan, readPlannedLeaves } from "./plan.ts";

/** Each may be a value of 4 MiB. */
const REFS_AT_ONCE = 16;

/**
 * The lines of `content.jsonl`: what the vault still holds of the runs' and the reporters' events. Governance content
 * is left out, because it has the deployment's own secrets in it.
 */
export async function* contentLines(log: LogReader, plan: Plan, system: string | undefined): AsyncGenerator<string> {
  const openRuns = new Set<string>();
  const isWanted = (event: Event): boolean => {
    if (system === undefined) return isRunEvent(event) || event.type === "reported";
    if (event.type === "run.opened" && event.body.system === system) openRuns.add(event.stream);
    return event.type === "run.closed" ? openRuns.delete(event.stream) : openRuns.has(event.stream);
  };
  for await (const page of readPlannedLeaves(log, plan)) {
    const refs = page
      .map(assumeEvent)
      .filter(isWanted)
      .flatMap((event) => listCommitments(event).map((commitment) => ({ at: event.index, commitment })));
    for (let at = 0; at < refs.length; at += REFS_AT_ONCE) yield* open(log, refs.slice(at, at + REFS_AT_ONCE));
  }
}

async function* open(log: LogReader, refs: readonly ContentRef[]): AsyncGenerator<string> {
  const openings = await log.content(refs);
  for (const { at, commitment } of refs) {
    const opening = openings.get(commitment);
    if (opening) yield `${JSON.stringify({ index: at, commitment, salt: opening.salt, content: opening.content })}\n`;
  }
}
