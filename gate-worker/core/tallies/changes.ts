import type { Event } from "../../../flow/events/event.ts";
import { goesAhead } from "../../../flow/run/call-inputs.ts";
import { splitToken, type TallyCipher } from "./cipher.ts";

/** The series that count, for each call, its requests and their refusals. */
export const [ASKED, REFUSED] = ["requests", "refusals"];

/** A call starts to count, or stops. */
export interface Change {
  /** The event that made the change: the call's decision, or else its failure. */
  readonly at: number;
  readonly call: number;
  /** Of the decision, in milliseconds. */
  readonly time: number;
  readonly units: bigint;
}

export const isFailure = ({ at, call }: Change): boolean => at !== call;

const signUnits = (change: Change): bigint => (isFailure(change) ? -change.units : change.units);

function findSealed({ type, body, index }: Event): readonly [call: number, sealed: string | undefined] | undefined {
  // A forged leaf may lack its facts. The worker names it, and counting must go on past it.
  if (type === "call.decided") return [index, goesAhead(body) ? body.facts?.draws : body.facts?.digests];
  if (type === "request.signed") return [index, body.digests];
  return type === "call.finished" ? [body.call, body.refunds] : undefined;
}

/** What a stretch of the log does to the counters. It is read from leaves alone, so no erasure touches it. */
export class Changes {
  /** Each in the order of the log. */
  readonly byToken = new Map<string, Change[]>();
  /** By token, for so many of its first changes: their sum, and the earliest of their times. */
  readonly #totals = new Map<string, { count: number; sum: bigint; earliest: number }>();

  take(cipher: TallyCipher, event: Event): void {
    const [call, sealed] = findSealed(event) ?? [];
    if (call === undefined || sealed === undefined) return;
    const { time, draws } = cipher.openDraws(sealed);
    const isRefusal = event.type === "request.signed";
    for (const { token: drawn, units } of draws) {
      const token = isRefusal ? splitToken(drawn).key + cipher.hashSeries(REFUSED) : drawn;
      const change = { at: event.index, call, time: isRefusal ? Date.parse(event.time) : time, units };
      if (!this.byToken.get(token)?.push(change)) this.byToken.set(token, [change]);
    }
  }

  list(token: string): readonly Change[] {
    return this.byToken.get(token) ?? [];
  }

  /** Of the calls after this time. Nearly always that is all of them, which costs the same however many there are. */
  sum(token: string, after: number): bigint {
    const changes = this.byToken.get(token);
    if (!changes) return 0n;
    const total = this.#totals.get(token) ?? { count: 0, sum: 0n, earliest: Number.POSITIVE_INFINITY };
    if (total.count === 0) this.#totals.set(token, total);
    for (; total.count < changes.length; total.count += 1) {
      const change = changes[total.count] as Change;
      total.sum += signUnits(change);
      total.earliest = Math.min(total.earliest, change.time);
    }
    if (total.earliest > after) return total.sum;
    return changes.reduce((sum, change) => (change.time > after ? sum + signUnits(change) : sum), 0n);
  }

  /** A copy, with the events from `from` up to but not including `to`. */
  slice(from: number, to = Number.POSITIVE_INFINITY): Changes {
    const part = new Changes();
    for (const [token, changes] of this.byToken) {
      const kept = changes.filter(({ at }) => at >= from && at < to);
      if (kept.length > 0) part.byToken.set(token, kept);
    }
    return part;
  }
}
