import { assumeEvent } from "../../flow/events/event.ts";
import { ROUTINE } from "../../flow/events/streams.ts";
import { CARRIED_EVERY } from "../../flow/governance/routine.ts";
import { LedgerError } from "../../ledger/format/error.ts";
import type { Leaf } from "../../ledger/format/leaf.ts";
import type { LogReader } from "../../ledger/log.ts";

/** Only the stream's newest event is pinned, so the last one before an index is known by the one that follows it. */
async function requireLast(log: LogReader, last: Leaf | undefined, before: number): Promise<void> {
  for await (const [next] of log.streamFrom(ROUTINE, before)) {
    if (next?.entry.seq === (last?.entry.seq ?? -1) + 1) return;
    throw new LedgerError("tampered", `Events of the stream ${ROUTINE} are missing.`, { index: before });
  }
}

/**
 * What the routine state at an index is folded from, after the governance stream: the last `routine.carried`, the
 * events that it lists, and those since. Without an index it is the state at the head. No part of it can be hidden.
 */
export async function readRoutine(log: LogReader, before?: number): Promise<Leaf[]> {
  const since: Leaf[] = [];
  for (;;) {
    const page = await log.streamTail(ROUTINE, CARRIED_EVERY + 1, since[0]?.entry.index ?? before);
    if (since.length === 0 && before !== undefined) await requireLast(log, page.at(-1), before);
    const last = page.map(assumeEvent).findLast((event) => event.type === "routine.carried");
    since.unshift(...page.filter(({ entry }) => entry.index >= (last?.index ?? 0)));
    if (last) return [...(await log.leaves(last.body.open)).filter(({ entry }) => entry.stream === ROUTINE), ...since];
    if (!page[0]?.entry.seq) return since;
  }
}
