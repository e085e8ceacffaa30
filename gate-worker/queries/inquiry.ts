import { Bitmap } from "../projections/bitmap.ts";
import { liveIndex } from "../projections/live-index.ts";
import type { TermIndex } from "../projections/term-index.ts";
import type { Services } from "../services.ts";
import { reached } from "../worker/reached.ts";
import type { Reader } from "./reader.ts";
import type { Coverage } from "./view.ts";

/** A worker that is this near the head is waited for, so that what was just written shows. One far behind is not. */
const NEAR_EVENTS = 2048;
const PATIENCE_MS = 750;

/** A page asks several things with one reader. Under a busy gate, each would wait for the events of the last wait. */
const waitedAt = new WeakMap<Reader, number>();

/** One reader's look at the ledger, at one moment. */
export interface Inquiry {
  readonly services: Services;
  readonly reader: Reader;
  readonly index: TermIndex;
  readonly coverage: Coverage;
  readonly now: number;
  /** The events that are covered, and within the reader's systems. */
  readonly visible: Bitmap;
}

export async function inquire(services: Services, reader: Reader): Promise<Inquiry> {
  const { log, database, clock } = services;
  const wanted = (database.embedded ? log.head : await log.refresh()).size;
  let { index, size } = await liveIndex(services);
  const hasJustWaited = performance.now() < (waitedAt.get(reader) ?? Number.NEGATIVE_INFINITY) + PATIENCE_MS;
  if (size < wanted && wanted - size <= NEAR_EVENTS && !hasJustWaited) {
    await reached(services, wanted, PATIENCE_MS);
    waitedAt.set(reader, performance.now());
    ({ index, size } = await liveIndex(services));
  }
  const covered = Bitmap.range(0, size);
  const { systems } = reader;
  const visible =
    systems === "all" ? covered : covered.and(Bitmap.union(systems.map((name) => index.term("system", name))));
  return { services, reader, index, coverage: { size, head: Math.max(wanted, size) }, now: clock(), visible };
}
