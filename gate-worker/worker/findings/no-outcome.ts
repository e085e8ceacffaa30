import type { Seen } from "../projections/projection.ts";
import { type Finding, makeFinding } from "./finding.ts";

const DEADLINE_MS = 3_600_000;
/** This state is stored with every batch. A call beyond the bound is found when its run closes. */
const MOST_AWAITED = 1000;

/** An allowed call whose outcome is still to come. */
export interface Awaited {
  readonly call: number;
  readonly due: number;
  readonly run: string;
  readonly system: string;
  readonly key: string;
}

function finding({ run, system, key }: Omit<Awaited, "call" | "due">, events: number[], when: string): Finding {
  const calls = events.length === 1 ? "an allowed call" : `${events.length} allowed calls`;
  const detail = `No outcome was reported for ${calls} ${when}, so the ledger does not say whether the tool ran.`;
  return makeFinding(run, { rule: "no-outcome", severity: "warning", system, principal: key, events, detail });
}

function unfinishedAtClose({ family, run }: Seen): Finding[] {
  if (!family || !run) return [];
  const unfinished = [...family.calls.values()].filter(
    (call) => call.run === run.id && call.decided.body.verdict === "allow" && !call.finished,
  );
  if (unfinished.length === 0) return [];
  const about = { run: run.id, system: run.opened.body.system, key: run.opened.actor };
  return [
    finding(
      about,
      unfinished.map(({ index }) => index),
      "before its run closed",
    ),
  ];
}

/** The clock is the log's own, so a rebuild finds the same. `awaited` is oldest first, and is kept up to date here. */
export function noOutcome(seen: Seen, awaited: Awaited[]): Finding[] {
  const { event, run, time: now } = seen;
  if (!run && awaited.length === 0) return [];
  const onTime = awaited.findIndex(({ due }) => due >= now);
  const late = onTime === 0 ? [] : awaited.splice(0, onTime < 0 ? awaited.length : onTime);
  const findings = late.map((one) => finding(one, [one.call], "within an hour"));
  if (!run || run.opened.body.imported) return findings;

  if (event.type === "call.decided" && event.body.verdict === "allow" && awaited.length < MOST_AWAITED) {
    awaited.push({
      call: event.index,
      due: now + DEADLINE_MS,
      run: run.id,
      system: event.body.system,
      key: event.actor,
    });
  } else if (event.type === "call.finished") {
    const place = awaited.findLastIndex(({ call }) => call === event.body.call);
    if (place >= 0) awaited.splice(place, 1);
  } else if (event.type === "run.closed") {
    const unfinished = unfinishedAtClose(seen);
    if (unfinished.length > 0) awaited.splice(0, awaited.length, ...awaited.filter((one) => one.run !== run.id));
    findings.push(...unfinished);
  }
  return findings;
}
