import { type Event, isRunEvent } from "../../../flow/events/event.ts";
import { type ReportScope, type Section, type Span, within } from "./section.ts";

/** Until a start or a heartbeat says otherwise. */
const USUAL_HEARTBEAT_SECONDS = 300;

export interface Outage extends Span {
  /**
   * `stopped`: from an orderly stop to the next start. `restarted`: from the last sign of life to a start with no stop
   * before it. `silent`: more than two heartbeats with no sign of life.
   */
  readonly cause: "stopped" | "restarted" | "silent";
  /** The signs of life on either side, where they are in the pack. */
  readonly after: number | null;
  readonly before: number | null;
}

type ServerEvent = Event<"server.started" | "server.heartbeat" | "server.stopped">;

const isServerEvent = (event: Event): event is ServerEvent => event.type.startsWith("server.");

/** A command can write governance events and imports while no server runs, so those show nothing. */
const showsLife = (event: Event): boolean =>
  isServerEvent(event) || (isRunEvent(event) && event.type === "call.decided" && !event.body.imported);

/** One heartbeat may be late. */
const patienceOf = (heartbeatSeconds: number): number => 2 * heartbeatSeconds * 1000;

export function downtimeSection({ from }: ReportScope): Section<readonly Outage[]> {
  let outages: Outage[] = [];
  const startedAt = new Map<string, number>();
  let patience = patienceOf(USUAL_HEARTBEAT_SECONDS);
  let latest: Event | undefined;

  function gapUntil(until: string, next: Event | undefined, start: string): Outage[] {
    const gap = { from: latest?.time ?? start, until, after: latest?.index ?? null, before: next?.index ?? null };
    const isStart = next?.type === "server.started";
    if (latest?.type === "server.stopped" && (isStart || !next)) return [{ ...gap, cause: "stopped" }];
    if (isStart && latest) return [{ ...gap, cause: "restarted" }];
    return (!latest && !next) || isStart || Date.parse(until) - Date.parse(gap.from) > patience
      ? [{ ...gap, cause: "silent" }]
      : [];
  }

  /** One instance's stop or start is no outage if another ran on through it, heartbeats and all. */
  function ranOn({ body }: ServerEvent): void {
    const since = startedAt.get(body.instance) ?? -1;
    const wasCovered = (outage: Outage) =>
      (outage.before ?? -1) > since && Date.parse(outage.until) - Date.parse(outage.from) <= patience;
    if (outages.some(wasCovered)) outages = outages.filter((outage) => !wasCovered(outage));
  }

  return {
    hear({ event, inPeriod }) {
      // Of the events before the period, a pack has only some, so the silence between those says nothing.
      if (!showsLife(event) || (!inPeriod && !isServerEvent(event))) return;
      if (event.type === "server.heartbeat") patience = patienceOf(event.body.heartbeatSeconds);
      if (inPeriod) outages.push(...gapUntil(event.time, event, from ?? new Date(0).toISOString()));
      latest = event;
      if (event.type === "server.started") {
        startedAt.set(event.body.instance, event.index);
        patience = patienceOf(event.body.heartbeatSeconds);
      } else if (isServerEvent(event)) ranOn(event);
    },
    figures: (covered) => within(covered, [...outages, ...gapUntil(covered.until, undefined, covered.from)]),
  };
}
