import { assumeEvent, findEventFault } from "../../../flow/events/event.ts";
import { findTrustInjection } from "../../../flow/trust-injections.ts";
import type { Services } from "../../core/index.ts";
import { Bitmap, readEventHomes } from "../../worker/index.ts";
import type { ListCheck } from "./figures.ts";
import { inquire } from "./inquiry.ts";
import { requirePrincipal } from "./principals.ts";
import { type Reader, reaches } from "./reader.ts";

const MOST_NAMED = 100;

/** Reads every leaf that the list covers, each checked against the tree, and finds the principal's injections anew. */
export async function checkList(services: Services, reader: Reader, id: string): Promise<ListCheck> {
  const inquiry = await inquire(services, reader);
  requirePrincipal(inquiry, id);
  const { log, gate } = services;
  const { size } = inquiry.coverage;
  const listed = inquiry.visible.and(inquiry.index.term("answerable", id));
  const found = new Bitmap();
  for await (const leaves of log.read(0, size)) {
    const own = leaves
      .map(assumeEvent)
      .filter(
        (event) =>
          !findEventFault(event) &&
          findTrustInjection(gate.governance, event)?.answerable.some(({ principal }) => principal === id),
      );
    const placeOf = reader.systems === "all" ? undefined : await readEventHomes(services, own);
    for (const event of own) if (!placeOf || reaches(reader, placeOf(event).systems)) found.add(event.index);
  }
  return {
    size,
    root: await log.rootAt(size),
    listed: listed.count(),
    inLedger: found.count(),
    missing: found.without(listed).ascending(0, MOST_NAMED),
    extra: listed.without(found).ascending(0, MOST_NAMED),
  };
}
