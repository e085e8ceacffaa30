import { Text, View } from "@react-pdf/renderer";
import { formatCount } from "../../../flow/wording.ts";
import { calendarDay, instantBefore } from "../figures/calendar.ts";
import { sumBy } from "../figures/section.ts";
import type { FullReport } from "../report.ts";
import { COLOURS, WIDTH } from "./parts.tsx";

const MOST_COLUMNS = 92;
const DAY_MS = 86_400_000;
const HEIGHT = 70;
const AXIS = 34;
const SMALL = { fontSize: 7, color: COLOURS.muted } as const;

/** Every day of the period has its place, so that a silence shows. A long period gets several days to a column. */
function columnsOf({ figures: { use, extent }, subject: { timeZone } }: FullReport) {
  const lastInstant = extent.isOver ? instantBefore(extent.covered.until) : extent.covered.until;
  const [first, last] = [calendarDay(extent.covered.from, timeZone).day, calendarDay(lastInstant, timeZone).day];
  const placeOf = (day: string) => (Date.parse(day) - Date.parse(first)) / DAY_MS;
  const daysEach = Math.ceil((placeOf(last) + 1) / MOST_COLUMNS);
  const columns = Array.from({ length: Math.floor(placeOf(last) / daysEach) + 1 }, (_, key) => {
    const days = use.days.filter(({ day }) => Math.floor(placeOf(day) / daysEach) === key);
    return { key, allowed: sumBy(days, (day) => day.allowed), blocked: sumBy(days, (day) => day.blocked) };
  });
  return { first, last, daysEach, columns };
}

function Key({ colour, name }: { readonly colour: string; readonly name: string }) {
  return (
    <View style={{ flexDirection: "row", alignItems: "center", marginLeft: 10 }}>
      <View style={{ width: 6, height: 6, marginRight: 3, backgroundColor: colour }} />
      <Text style={SMALL}>{name}</Text>
    </View>
  );
}

export function VerdictChart({ report }: { readonly report: FullReport }) {
  const { first, last, daysEach, columns } = columnsOf(report);
  const top = Math.max(1, ...columns.map(({ allowed, blocked }) => allowed + blocked));
  const heightOf = (count: number) => (count === 0 ? 0 : Math.max(0.6, (HEIGHT * count) / top));
  const edge = `0.5pt solid ${COLOURS.line}`;
  return (
    <View wrap={false} style={{ marginTop: 6 }}>
      <View style={{ flexDirection: "row", marginBottom: 4 }}>
        <Text style={{ ...SMALL, flex: 1 }}>Verdicts {daysEach === 1 ? "each day" : `in each ${daysEach} days`}</Text>
        <Key colour={COLOURS.chart} name="Allow" />
        <Key colour={COLOURS.danger} name="Block" />
      </View>
      <View style={{ flexDirection: "row", height: HEIGHT + 2 }}>
        <View style={{ width: AXIS, paddingRight: 4, justifyContent: "space-between", alignItems: "flex-end" }}>
          <Text style={SMALL}>{formatCount(top)}</Text>
          <Text style={SMALL}>0</Text>
        </View>
        <View style={{ flex: 1, flexDirection: "row", borderTop: edge, borderBottom: edge }}>
          {columns.map(({ key, allowed, blocked }) => (
            <View key={key} style={{ flex: 1, justifyContent: "flex-end", alignItems: "center" }}>
              <View style={{ width: "78%", maxWidth: 40, height: heightOf(allowed), backgroundColor: COLOURS.chart }} />
              <View
                style={{ width: "78%", maxWidth: 40, height: heightOf(blocked), backgroundColor: COLOURS.danger }}
              />
            </View>
          ))}
        </View>
      </View>
      <View
        style={{
          flexDirection: "row",
          justifyContent: first === last ? "center" : "space-between",
          marginLeft: AXIS,
          marginTop: 2,
        }}
      >
        <Text style={SMALL}>{first}</Text>
        {first !== last && <Text style={SMALL}>{last}</Text>}
      </View>
    </View>
  );
}

const NAME_WIDTH = 170;
const BAR_WIDTH = WIDTH - NAME_WIDTH - 50;

export function Bars({ bars, colour }: { readonly bars: readonly [string, number][]; readonly colour: string }) {
  const top = Math.max(1, ...bars.map(([, count]) => count));
  return (
    <View wrap={false}>
      {bars.map(([name, count]) => (
        <View key={name} style={{ flexDirection: "row", alignItems: "center", paddingVertical: 1.5 }}>
          <Text style={{ width: NAME_WIDTH, fontSize: 8 }}>{name}</Text>
          <View style={{ width: Math.max(0.6, (BAR_WIDTH * count) / top), height: 7, backgroundColor: colour }} />
          <Text style={{ fontSize: 8, marginLeft: 4 }}>{formatCount(count)}</Text>
        </View>
      ))}
    </View>
  );
}
