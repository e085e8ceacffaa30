import { Refusal } from "../../../flow/refusal.ts";
import { formatCount } from "../../../flow/wording.ts";
import type { Services } from "../../core/index.ts";
import type { TermHistory } from "../../worker/index.ts";
import { liveIndex, reached } from "../../worker/index.ts";
import { type Pin, parsePin } from "./pin.ts";
import type { Reader } from "./reader.ts";
import type { Coverage } from "./view.ts";

/** A worker that is this near the head is waited for, so that what was just written shows. One far behind is not. */
const NEAR_EVENTS = 2048;
const PATIENCE_MS = 750;

/** One reader's look at the ledger, at one moment. For the terms of some events, `scope.ts` loads their periods. */
export interface Inquiry {
  readonly services: Services;
  readonly reader: Reader;
  /** As it stood when the log had `coverage.size` events. */
  readonly history: TermHistory;
  readonly coverage: Coverage;
  readonly now: number;
  /** The number of the secret that the covered projections were made under. */
  readonly secret: number;
  /** Works out what goes by this name the first time that it is asked for. */
  once<Value>(name: string, work: () => Value): Value;
}

export function createOnce(): Inquiry["once"] {
  const known = new Map<string, unknown>();
  return <Value>(name: string, work: () => Value) => {
    if (!known.has(name)) known.set(name, work());
    return known.get(name) as Value;
  };
}

async function inquireNow(services: Services, reader: Reader, pin: Pin | undefined): Promise<Inquiry> {
  const { log, database, clock } = services;
  const head = (database.embedded ? log.head : await log.refresh()).size;
  const wanted = pin?.size ?? head;
  if (wanted > head)
    throw new Refusal("invalid", `This view is pinned to more events than the ledger has: ${formatCount(head)}.`);
  const secret = log.secrets.inForce;
  let index = await liveIndex(services);
  if (index.size < wanted && wanted - index.size <= NEAR_EVENTS) {
    await reached(services, wanted, PATIENCE_MS);
    index = await liveIndex(services);
  }
  if (pin && index.size < wanted) {
    throw new Refusal(
      "conflict",
      `This view covers ${formatCount(wanted)} events, and the worker has checked ${formatCount(index.size)} so far. Try again soon.`,
    );
  }
  const size = pin?.size ?? index.size;
  return {
    services,
    reader,
    history: await index.asOf(size),
    coverage: { size, head: Math.max(head, size) },
    now: pin?.time ?? clock(),
    secret,
    once: createOnce(),
  };
}

/** Not a WeakMap from readers: an entry that leads back to its key keeps all of a page's bitmaps until a full collection. */
type Steady = Reader & {
  readonly moment?: { readonly at?: string | undefined; readonly inquiries: Map<string, Promise<Inquiry>> };
};

/** Every query of this reader is answered as of their first, or as of `at`. So a page's parts agree, and share their work. */
export const atOneMoment = (reader: Steady, at?: string): Steady => ({
  ...reader,
  moment: { at: at ?? reader.moment?.at, inquiries: reader.moment?.inquiries ?? new Map() },
});

/** `at` is a page's pin. Without one, the ledger as it is now. */
export async function inquire(services: Services, reader: Steady, at = reader.moment?.at ?? ""): Promise<Inquiry> {
  const inquiries = reader.moment?.inquiries;
  const inquiry = inquiries?.get(at) ?? inquireNow(services, reader, at === "" ? undefined : parsePin(at));
  inquiries?.set(at, inquiry);
  return inquiry;
}
