import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { isFor, unhandled } from "../../../flow/events/event-types.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import { pacedLog } from "../paced-log.ts";
import { ocsfOfDecision, ocsfOfFinding, ocsfOfSignature } from "./ocsf.ts";

export const MAX_RECORDS = 1000;

/** A page ends here even if it has found nothing, so that no request takes long. */
const MAX_EVENTS_READ = 10_000;

export interface FeedPage {
  /** JSON, one OCSF event each. */
  readonly lines: readonly string[];
  /** The index of the first event that has not been looked at. */
  readonly cursor: number;
  readonly hasMore: boolean;
}

async function recordOf({ gate, log, publicUrl }: Services, event: Event): Promise<object | undefined> {
  if (!isFor("siem", event)) return undefined;
  const source = { governance: gate.governance, publicUrl };
  switch (event.type) {
    case "call.decided":
      return ocsfOfDecision(source, event);
    case "finding.raised":
      return ocsfOfFinding(source, event);
    case "request.signed":
    case "signature.refused": {
      const [opened] = (await log.leaves([event.body.request])).map(assumeEvent);
      return opened?.type === "request.opened" ? ocsfOfSignature(source, event, opened) : undefined;
    }
    default:
      return unhandled(event);
  }
}

/** Decisions, signatures and findings from `cursor` on. They are made from leaves alone, and so hold no content. */
export async function readFeed(services: Services, cursor: number, limit = MAX_RECORDS): Promise<FeedPage> {
  const { size } = await services.log.refresh();
  if (cursor > size) throw new Refusal("invalid", `The cursor is past the end of this log, which has ${size} events.`);
  const end = Math.min(size, cursor + MAX_EVENTS_READ);
  const lines: string[] = [];
  for await (const page of pacedLog(services.log).read(cursor, end)) {
    for (const event of page.map(assumeEvent)) {
      if (lines.length === limit) return { lines, cursor: event.index, hasMore: true };
      const record = await recordOf(services, event);
      if (record) lines.push(JSON.stringify(record));
    }
  }
  return { lines, cursor: end, hasMore: end < size };
}
