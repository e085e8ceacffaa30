import { DateTime } from "luxon";
import type { Services } from "../../core/index.ts";
import { inquire } from "./inquiry.ts";
import type { Reader } from "./reader.ts";
import { type Selection, select } from "./selection.ts";
import type { Question, Timeline, View } from "./view.ts";
import { VIEW_DEFINITIONS } from "./view-definitions.ts";

const MOST_BUCKETS = 130;

type Scale = Pick<Timeline, "unit" | "step">;

const LENGTH_MS = { second: 1e3, minute: 6e4, hour: 36e5, day: 864e5, month: 30 * 864e5, year: 365 * 864e5 };
const STEPS: readonly [Scale["unit"], number[]][] = [
  ["second", [1, 5, 15]],
  ["minute", [1, 5, 15]],
  ["hour", [1, 3, 6]],
  ["day", [1, 7]],
  ["month", [1, 3]],
  ["year", [1, 10]],
];
const SCALES = STEPS.flatMap(([unit, steps]) => steps.map((step): Scale => ({ unit, step })));

/** The bucket's start, on a round reading of the zone's clocks. Weeks start on Monday. */
function floorTo({ unit, step }: Scale, time: DateTime): DateTime {
  if (unit === "day") return time.startOf(step === 1 ? "day" : "week");
  const excess = (time[unit] - (unit === "month" ? 1 : 0)) % step;
  return excess === 0 ? time.startOf(unit) : time.set({ [unit]: time[unit] - excess }).startOf(unit);
}

function edgesOf(scale: Scale, from: number, until: number, zone: string): number[] {
  const length = LENGTH_MS[scale.unit] * scale.step;
  const floor = (time: number) => floorTo(scale, DateTime.fromMillis(time, { zone })).toMillis();
  const edges = [floor(from)];
  for (let edge = floor(from); edge < until; edges.push(edge)) {
    // Longer buckets vary with months and daylight saving, so each is found from a moment well inside it.
    edge = length <= LENGTH_MS.hour ? edge + length : Math.max(floor(edge + length * 1.5), edge + LENGTH_MS.hour);
  }
  return edges;
}

/** Over the query's period, and where that is open, from the first row or to the last. */
export function timelineOfSelection({ scope, view, rows, period, zone }: Selection): Timeline {
  const { index, now } = scope;
  const { series: field, fields } = VIEW_DEFINITIONS[view];
  const [[oldest], [newest]] = [rows.ascending(0, 1), rows.descending(undefined, 1)];
  if (oldest === undefined || newest === undefined) return { unit: "day", step: 1, field, series: [], buckets: [] };

  const isBounded = Number.isFinite(period.from);
  const from = isBounded ? period.from : index.timeOf(oldest);
  const until = Math.max(index.timeOf(newest) + 1, isBounded ? Math.min(period.until, now) : 0);
  const scale = SCALES.find(({ unit, step }) => until - from <= LENGTH_MS[unit] * step * MOST_BUCKETS) ?? {
    unit: "year",
    step: 100,
  };
  const series = [...(fields.get(field)?.sets(scope) ?? [])]
    .filter(([, set]) => set.meets(rows))
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([value, set]) => ({ value, rows: rows.and(set) }));

  const edges = edgesOf(scale, from, until, zone);
  const buckets = edges.slice(1).map((end, place) => {
    const start = edges[place] ?? end;
    const [first, next] = [index.indexAt(start), index.indexAt(end)];
    return {
      from: new Date(start).toISOString(),
      until: new Date(end).toISOString(),
      count: rows.count(first, next),
      counts: Object.fromEntries(series.map((one) => [one.value, one.rows.count(first, next)])),
    };
  });
  return { ...scale, field, series: series.map(({ value }) => value), buckets };
}

export async function readTimeline(
  services: Services,
  reader: Reader,
  view: View,
  question: Question,
): Promise<Timeline> {
  const inquiry = await inquire(services, reader, question.at);
  return timelineOfSelection(await select(inquiry, view, question));
}
