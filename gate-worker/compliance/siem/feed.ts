import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { isFor, unhandled } from "../../../flow/events/event-types.ts";
import { GOVERNANCE, ROUTINE } from "../../../flow/events/streams.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import { pacedLog } from "../paced-log.ts";
import { formatAct } from "./acts.ts";
import { formatDecision, formatFinding, formatSignature } from "./ocsf.ts";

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

async function formatRecord({ gate, log, publicUrl }: Services, event: Event): Promise<object | undefined> {
  const source = { governance: gate.governance, publicUrl };
  if (event.stream === GOVERNANCE || event.stream === ROUTINE) return formatAct(source, event);
  if (!isFor("siem", event)) return undefined;
  switch (event.type) {
    case "call.decided":
      return formatDecision(source, event);
    case "finding.raised":
      return formatFinding(source, event);
    case "request.signed":
    case "signature.refused": {
      const [opened] = (await log.leaves([event.body.request])).map(assumeEvent);
      return opened?.type === "request.opened" ? formatSignature(source, event, opened) : undefined;
    }
    case "login.started":
    case "login.ended":
    case "login.refused":
    case "finding.acknowledged":
    case "content.revealed":
    case "value.searched":
    case "view.exported":
    case "pack.exported":
    case "content.erased":
    case "subject.searched":
    case "report.downloaded":
    case "change.refused":
      return formatAct(source, event);
    default:
      return unhandled(event);
  }
}

/** Decisions, signatures, findings and people's acts from `cursor` on. They are made from leaves alone, and so hold no content. */
export async function readFeed(services: Services, cursor: number, limit = MAX_RECORDS): Promise<FeedPage> {
  const { size } = await services.log.refresh();
  if (cursor > size) throw new Refusal("invalid", `The cursor is past the end of this log, which has ${size} events.`);
  const end = Math.min(size, cursor + MAX_EVENTS_READ);
  const lines: string[] = [];
  for await (const page of pacedLog(services.log).read(cursor, end)) {
    for (const event of page.map(assumeEvent)) {
      if (lines.length === limit) return { lines, cursor: event.index, hasMore: true };
      const record = await formatRecord(services, event);
      if (record) lines.push(JSON.stringify(record));
    }
  }
  return { lines, cursor: end, hasMore: end < size };
}
