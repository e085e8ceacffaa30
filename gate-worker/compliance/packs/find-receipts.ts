import type { Plan } from "../../../evidence/pack/plan.ts";
import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { OPERATIONS } from "../../../flow/events/streams.ts";
import { anchoringView } from "../../../flow/governance/anchoring.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { LogReader } from "../../../ledger/log.ts";
import type { AnchorBook } from "../../integrity/index.ts";

type Recorded = Event<"anchor.recorded">;

/** The stretch of the log in which one anchor's receipts are. A name can be used again after a removal. */
export interface Tenure {
  readonly anchor: string;
  readonly from: number;
  readonly to: number;
}

/** Of every anchor that there ever was. One that has stopped answering is not looked for up to the head. */
export function listTenures(governance: Governance, { standings }: AnchorBook): Tenure[] {
  const { history, removals } = anchoringView(governance);
  return history.map(({ index, body: { anchor } }) => {
    const removed = removals.get(index);
    if (removed !== undefined) return { anchor, from: index, to: removed };
    const { recorded } = standings.find(({ added }) => added.index === index) ?? {};
    return { anchor, from: index, to: (recorded?.index ?? 0) + 1 };
  });
}

/** For each event that the pack is evidence of, each anchor's first receipt that covers it. Oldest first. */
export async function findReceipts(log: LogReader, tenures: readonly Tenure[], anchored: Plan["anchored"]) {
  let found: Recorded[] = [];
  for (const tenure of tenures) found = found.concat(await findInTenure(log, tenure, anchored));
  return found.sort((one, other) => one.index - other.index).map(({ body }) => body);
}

async function findInTenure(log: LogReader, tenure: Tenure, { from, spans }: Plan["anchored"]): Promise<Recorded[]> {
  const found: Recorded[] = [];
  let at = 0;
  /** The first event that no receipt found so far covers. */
  function findOwed(): number {
    const covered = found.at(-1)?.body.size ?? 0;
    while ((spans[at]?.to ?? Number.POSITIVE_INFINITY) <= covered) at += 1;
    return Math.max(covered, spans[at]?.from ?? Number.POSITIVE_INFINITY);
  }

  /** Reads on until the next event that is owed lies past the page, and returns how far it came. */
  async function readFrom(start: number): Promise<number> {
    for await (const page of log.streamFrom(OPERATIONS, start)) {
      const events = page.map(assumeEvent);
      for (const event of events) {
        const isOwn = event.type === "anchor.recorded" && event.body.anchor === tenure.anchor;
        if (isOwn && event.index < tenure.to && event.body.size > findOwed()) found.push(event);
      }
      const next = (events.at(-1)?.index ?? start) + 1;
      if (next >= tenure.to || findOwed() > next) return next;
    }
    return tenure.to;
  }

  for (let next = Math.max(from, tenure.from); next < tenure.to && findOwed() < tenure.to; ) {
    next = await readFrom(Math.max(next, findOwed()));
  }
  return found;
}
