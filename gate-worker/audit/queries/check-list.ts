import { assumeEvent, type Event, findEventFault } from "../../../flow/events/event.ts";
import { findTrustInjection } from "../../../flow/trust-injections.ts";
import type { Services } from "../../core/index.ts";
import { Bitmap, readEventHomes } from "../../worker/index.ts";
import type { ListCheck } from "./figures.ts";
import { inquire } from "./inquiry.ts";
import { formatPin } from "./pin.ts";
import { requirePrincipal } from "./principals.ts";
import { type Reader, reaches } from "./reader.ts";
import { scopeDuring } from "./scope.ts";
import { select } from "./selection.ts";
import type { Question } from "./view.ts";
import { describeView } from "./view-record.ts";

const MOST_NAMED = 100;

/**
 * Reads every leaf that the view covers, each checked against the tree, and finds the principal's injections in its
 * period anew. The query's other terms only narrow what is checked, and `shown` says how far.
 */
export async function checkList(
  services: Services,
  reader: Reader,
  id: string,
  question: Question = {},
): Promise<ListCheck> {
  const inquiry = await inquire(services, reader, question.at);
  requirePrincipal(inquiry, id);
  const { log, gate } = services;
  const { size } = inquiry.coverage;
  const { rows, period } = await select(inquiry, "trust", question);
  const { index, visible } = await scopeDuring(inquiry, period);
  const inPeriod = Bitmap.range(index.indexAt(period.from), index.indexAt(period.until));
  const listed = visible.and(inPeriod).and(index.term("answerable", id));
  const isInPeriod = ({ time }: Event) => Date.parse(time) >= period.from && Date.parse(time) < period.until;
  const found = new Bitmap();
  for await (const leaves of log.read(0, size)) {
    const own = leaves
      .map(assumeEvent)
      .filter(
        (event) =>
          !findEventFault(event) &&
          isInPeriod(event) &&
          findTrustInjection(gate.governance, event)?.answerable.some(({ principal }) => principal === id),
      );
    const placeOf = reader.systems === "all" ? undefined : await readEventHomes(services, own);
    for (const event of own) if (!placeOf || reaches(reader, placeOf(event).systems)) found.add(event.index);
  }
  return {
    size,
    root: await log.rootAt(size),
    view: await describeView(services, reader, "trust", { ...question, at: formatPin(inquiry) }),
    shown: listed.countIn(rows),
    listed: listed.count(),
    inLedger: found.count(),
    missing: found.without(listed).ascending(0, MOST_NAMED),
    extra: listed.without(found).ascending(0, MOST_NAMED),
  };
}
