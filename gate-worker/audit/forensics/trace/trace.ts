import type { Services } from "../../../core/index.ts";
import type { Bitmap, Shown } from "../../../worker/index.ts";
import { readShownContent, valueNamed } from "../../../worker/index.ts";
import { type Inquiry, inquire } from "../../queries/inquiry.ts";
import { loadNamer } from "../../queries/names.ts";
import type { Reader } from "../../queries/reader.ts";
import { eventRows } from "../../queries/rows/event-rows.ts";
import { clearanceOver } from "../../queries/rows/frame.ts";
import { rowsAt } from "../../queries/rows/rows-at.ts";
import type { EventRow, Named } from "../../queries/rows.ts";
import type { Coverage } from "../../queries/view.ts";
import { computeReach, type Reach, type Way } from "./reach.ts";
import type { TraceStart } from "./start.ts";

const COPIES_LISTED = 10;

export type TracedSubject =
  | { readonly kind: "event"; readonly row: EventRow; readonly content: Shown | null }
  | { readonly kind: "source"; readonly name: string }
  | { readonly kind: "principal"; readonly principals: readonly Named[] };

/** What a subject reached, in figures. The calls themselves are the calls view under `reached:`. */
export interface Trace {
  readonly subject: TracedSubject;
  readonly calls: number;
  readonly wentAhead: number;
  readonly ways: readonly { readonly way: Way; readonly calls: number }[];
  /** How often the same document entered, and the first of those events. */
  readonly copies: { readonly total: number; readonly first: readonly EventRow[]; readonly isErased: boolean } | null;
  readonly coverage: Coverage;
}

async function described(inquiry: Inquiry, subject: TraceStart): Promise<TracedSubject> {
  const { services, reader } = inquiry;
  if (subject.kind === "source") return subject;
  if (subject.kind === "principal") {
    return { kind: "principal", principals: subject.ids.map(await loadNamer(services, subject.ids)) };
  }
  const { event, systems } = subject;
  const [row] = (await eventRows(inquiry, [event])) as [EventRow];
  const isContent = (name: string) => name === "content";
  const itemsOf = await readShownContent(services, [event], () => clearanceOver(reader, systems), isContent);
  return { kind: "event", row, content: valueNamed(itemsOf(event), "content") ?? null };
}

async function copiesIn(inquiry: Inquiry, { copies }: Reach): Promise<Trace["copies"]> {
  if (!copies) return null;
  const first = await rowsAt(inquiry, "events", copies.events.ascending(0, COPIES_LISTED));
  return { total: copies.events.count(), first, isErased: copies.isErased };
}

/** `from` is an event's number, a source's name, or a principal. */
export async function traceFrom(services: Services, reader: Reader, from: string): Promise<Trace> {
  const inquiry = await inquire(services, reader);
  const reach = await computeReach(inquiry, from);
  const counted = ([way, calls]: [Way, Bitmap]) => ({ way, calls: calls.count() });
  return {
    subject: await described(inquiry, reach.subject),
    calls: reach.calls.count(),
    wentAhead: reach.scope.index.term("has", "gone-ahead").countIn(reach.calls),
    ways: [...reach.ways].map(counted).filter(({ calls }) => calls > 0),
    copies: await copiesIn(inquiry, reach),
    coverage: inquiry.coverage,
  };
}
