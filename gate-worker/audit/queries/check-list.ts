import { findPeriod } from "../../../evidence/pack/plan.ts";
import { assumeEvent, findEventFault } from "../../../flow/events/event.ts";
import { findTrustInjection } from "../../../flow/trust-injections.ts";
import { currentTime, type Services } from "../../core/index.ts";
import { Bitmap, readEventHomes } from "../../worker/index.ts";
import type { ListCheck } from "./figures.ts";
import { inquire } from "./inquiry.ts";
import type { Period } from "./language/period.ts";
import { formatPin } from "./pin.ts";
import { requirePrincipal } from "./principals.ts";
import { type Reader, reaches } from "./reader.ts";
import { scopeDuring } from "./scope.ts";
import { createFingerprinter, readSealedCheck, sealCheck } from "./sealed-check.ts";
import { select } from "./selection.ts";
import type { Question } from "./view.ts";
import { describeView } from "./view-record.ts";

const MOST_NAMED = 100;

/** Later times have more digits in their year, and would not compare as text. */
const LAST_TIME = Date.UTC(9999, 11, 31);

/** A principal's injections as the leaves give them, and how that was found out. */
type Result = Pick<ListCheck, "read" | "sealedSince"> & { readonly found: Bitmap };

/** The injections in the reader's reach, from leaves that are each checked against the tree. */
async function* readInjections(services: Services, reader: Reader, first: number, until: number) {
  const { log, gate } = services;
  for await (const leaves of log.read(first, until)) {
    const page = leaves.map(assumeEvent).flatMap((event) => {
      const injection = findEventFault(event) ? undefined : findTrustInjection(gate.governance, event);
      return injection ? { event, principals: new Set(injection.answerable.map(({ principal }) => principal)) } : [];
    });
    const placeOf =
      reader.systems === "all"
        ? undefined
        : await readEventHomes(
            services,
            page.map(({ event }) => event),
          );
    yield page.filter(({ event }) => !placeOf || reaches(reader, placeOf(event).systems));
  }
}

/** The period's ends are found in the leaves too, and not in the index that is being checked. */
async function readPeriod(
  services: Services,
  reader: Reader,
  id: string,
  size: number,
  period: Period,
): Promise<Result> {
  const format = (time: number) => (Number.isFinite(time) ? new Date(Math.min(time, LAST_TIME)).toISOString() : null);
  const { first, end } = await findPeriod(services.log, size, {
    from: format(period.from),
    until: format(period.until),
  });
  const found: number[] = [];
  for await (const page of readInjections(services, reader, first, end))
    for (const { event, principals } of page) if (principals.has(id)) found.push(event.index);
  return { found: Bitmap.of(found), read: end - first, sealedSince: null };
}

/** Reads only the events between the sealed check and `size`, unless the list then differs. Only the leaves can say how. */
async function readAllTime(
  services: Services,
  reader: Reader,
  id: string,
  size: number,
  listed: Bitmap,
): Promise<Result> {
  const fingerprint = createFingerprinter(services);
  async function readInto(fingerprints: Map<string, bigint>, first: number, until: number): Promise<number[]> {
    const own: number[] = [];
    for await (const page of readInjections(services, reader, first, until)) {
      for (const { event, principals } of page) {
        const print = fingerprint(event.index);
        for (const principal of principals) fingerprints.set(principal, (fingerprints.get(principal) ?? 0n) ^ print);
        if (principals.has(id)) own.push(event.index);
      }
    }
    return own;
  }

  const sealed = await readSealedCheck(services, reader);
  if (sealed) {
    // A list can be pinned to fewer events than a later check has sealed.
    const [first, until] = [Math.min(size, sealed.size), Math.max(size, sealed.size)];
    await readInto(sealed.fingerprints, first, until);
    const ofList = listed.ascending(0, size).reduce((print, index) => print ^ fingerprint(index), 0n);
    if (ofList === (sealed.fingerprints.get(id) ?? 0n)) {
      if (size > sealed.size) await sealCheck(services, reader, { ...sealed, size });
      return { found: listed, read: until - first, sealedSince: sealed.since };
    }
  }
  const fresh = { size, since: currentTime(services), fingerprints: new Map<string, bigint>() };
  const found = Bitmap.of(await readInto(fresh.fingerprints, 0, size));
  await sealCheck(services, reader, fresh);
  return { found, read: size, sealedSince: null };
}

/**
 * Finds the principal's injections in the view's period anew, from the leaves. The query's other terms only narrow what
 * is checked, and `shown` says how far.
 */
export async function checkList(
  services: Services,
  reader: Reader,
  id: string,
  question: Question = {},
): Promise<ListCheck> {
  const inquiry = await inquire(services, reader, question.at);
  requirePrincipal(inquiry, id);
  const { size } = inquiry.coverage;
  const { rows, period } = await select(inquiry, "trust", question);
  const { index, visible } = await scopeDuring(inquiry, period);
  const inPeriod = Bitmap.range(index.indexAt(period.from), index.indexAt(period.until));
  const listed = visible.and(inPeriod).and(index.term("answerable", id));
  const { found, ...how } =
    Number.isFinite(period.from) || Number.isFinite(period.until)
      ? await readPeriod(services, reader, id, size, period)
      : await readAllTime(services, reader, id, size, listed);
  return {
    size,
    root: await services.log.rootAt(size),
    ...how,
    view: await describeView(services, reader, "trust", { ...question, at: formatPin(inquiry) }),
    shown: listed.countIn(rows),
    listed: listed.count(),
    inLedger: found.count(),
    missing: found.without(listed).ascending(0, MOST_NAMED),
    extra: listed.without(found).ascending(0, MOST_NAMED),
  };
}
