import type { Services } from "../../core/index.ts";
import type { TermIndex } from "../../worker/index.ts";
import { Bitmap, liveIndex, reached } from "../../worker/index.ts";
import type { Reader } from "./reader.ts";
import type { Coverage } from "./view.ts";

/** A worker that is this near the head is waited for, so that what was just written shows. One far behind is not. */
const NEAR_EVENTS = 2048;
const PATIENCE_MS = 750;

/** One reader's look at the ledger, at one moment. */
export interface Inquiry {
  readonly services: Services;
  readonly reader: Reader;
  readonly index: TermIndex;
  readonly coverage: Coverage;
  readonly now: number;
  /** The number of the secret that the covered projections were made under. */
  readonly secret: number;
  /** The events that are covered, and within the reader's systems. */
  readonly visible: Bitmap;
  /** Works out what goes by this name the first time that it is asked for. */
  once<Value>(name: string, work: () => Value): Value;
}

async function inquireNow(services: Services, reader: Reader): Promise<Inquiry> {
  const { log, database, clock } = services;
  const wanted = (database.embedded ? log.head : await log.refresh()).size;
  const secret = log.secrets.inForce;
  let { index, size } = await liveIndex(services);
  if (size < wanted && wanted - size <= NEAR_EVENTS) {
    await reached(services, wanted, PATIENCE_MS);
    ({ index, size } = await liveIndex(services));
  }
  const covered = Bitmap.range(0, size);
  const { systems } = reader;
  const visible =
    systems === "all" ? covered : covered.and(Bitmap.union(systems.map((name) => index.term("system", name))));
  const known = new Map<string, unknown>();
  function once<Value>(name: string, work: () => Value): Value {
    if (!known.has(name)) known.set(name, work());
    return known.get(name) as Value;
  }
  return {
    services,
    reader,
    index,
    coverage: { size, head: Math.max(wanted, size) },
    now: clock(),
    secret,
    visible,
    once,
  };
}

/** Not a WeakMap from readers: an entry that leads back to its key keeps all of a page's bitmaps until a full collection. */
type Pinned = Reader & { readonly moment?: { inquiry?: Promise<Inquiry> } };

/** Every query of this reader is answered as of their first. So a page's parts agree, and share their work. */
export const atOneMoment = (reader: Reader): Pinned => ({ moment: {}, ...reader });

export function inquire(services: Services, reader: Pinned): Promise<Inquiry> {
  const { moment = {} } = reader;
  moment.inquiry ??= inquireNow(services, reader);
  return moment.inquiry;
}
