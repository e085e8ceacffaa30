import type { Event } from "../../../../flow/events/event.ts";
import { capInUnits, listCountedTools, nameSeries, windowStart } from "../../../../flow/examine/draws.ts";
import { type Confidentiality, confidentialityOf, isWithin } from "../../../../flow/label.ts";
import type { LimitRule } from "../../../../flow/policy/policy.ts";
import { goesAhead } from "../../../../flow/run/call-inputs.ts";
import { splitToken } from "../../../core/index.ts";
import { Bitmap, findFollowers } from "../../../worker/index.ts";
import type { Inquiry } from "../../queries/inquiry.ts";
import { formatUnits } from "../../queries/limit-uses.ts";
import { eventsAt, ofType } from "../../queries/rows/frame.ts";
import { scopeDuring } from "../../queries/scope.ts";
import type { FoldedCall } from "./folded-call.ts";

type Decided = Event<"call.decided">;

const CALLS_LOOKED_AT = 5000;
const CALLS_LISTED = 10;

/** How a call came to exceed a limit, at the moment of its decision. A sum is null where the reader is not cleared for it. */
export interface LimitCause {
  readonly line: number;
  readonly text: string;
  readonly most: string;
  readonly adds: string | null;
  readonly used: string | null;
  /** How many earlier calls counted, and the newest of them. */
  readonly count: number;
  readonly calls: readonly {
    readonly index: number;
    readonly time: string;
    readonly tool: string | null;
    readonly adds: string | null;
  }[];
  /** False if there may be more, so that `used` and `count` are the least that they can be. */
  readonly isComplete: boolean;
}

async function readCandidates(inquiry: Inquiry, { decided, events }: FoldedCall, rule: LimitRule) {
  const isCovered = inquiry.coverage.size >= decided.index;
  if (rule.window.per === "run") return { calls: ofType([...events.values()], "call.decided"), isComplete: isCovered };
  const time = Date.parse(decided.time);
  const from = windowStart(rule, time);
  const { index, visible } = await scopeDuring(inquiry, { from, until: time + 1 });
  const first = Math.min(index.indexAt(from), decided.index);
  const candidates = Bitmap.union(listCountedTools(rule).map((tool) => index.term("tool", tool)))
    .and(index.term("has", "gone-ahead"))
    .and(index.term("system", decided.body.system))
    .and(Bitmap.range(first, decided.index))
    .and(visible);
  return {
    calls: ofType(await eventsAt(inquiry, candidates.descending(undefined, CALLS_LOOKED_AT)), "call.decided"),
    isComplete: isCovered && candidates.count() <= CALLS_LOOKED_AT,
  };
}

/** It is worked out from the draws in the leaves, so it holds after an erasure. Null for a call that could not be counted. */
export async function readLimitCause(
  inquiry: Inquiry,
  folded: FoldedCall,
  clearance: Confidentiality,
): Promise<LimitCause | null> {
  const { services, coverage } = inquiry;
  const { decided, policy } = folded;
  const { controls, facts, system } = decided.body;
  const failed = controls?.find(({ check, outcome }) => check === "limit" && outcome === "failed");
  const rule = failed && policy.rules.get(failed.rule);
  if (rule?.kind !== "limit" || facts.controls?.find((fact) => fact.rule === rule.line)?.uncountable) return null;
  const { cipher } = services.tallies;
  const series = listCountedTools(rule).map((tool) => cipher.hashSeries(nameSeries(system, rule, tool)));
  const findDraw = ({ body }: Decided) =>
    (body.facts.draws === undefined ? [] : cipher.openDraws(body.facts.draws).draws)
      .map(({ token, units }) => ({ ...splitToken(token), units }))
      .find((draw) => series.includes(draw.series));
  const own = findDraw(decided);
  if (!own) return null;

  const after = windowStart(rule, Date.parse(decided.time));
  const { calls, isComplete } = await readCandidates(inquiry, folded, rule);
  const drawn = calls
    .filter(({ index, time, body }) => index < decided.index && Date.parse(time) > after && goesAhead(body))
    .flatMap((call) => {
      const draw = findDraw(call);
      return draw?.key === own.key ? { call, units: draw.units } : [];
    });
  const indexes = drawn.map(({ call }) => call.index);
  const outcomesOf = await findFollowers(services, indexes, ["call.finished"], Math.min(decided.index, coverage.size));
  const counted = drawn
    .filter(({ call }) => !outcomesOf(call.index).some(({ body }) => body.refunds !== undefined))
    .sort((a, b) => b.call.index - a.call.index);

  const isSum = Object.values(rule.counts).some((sum) => sum !== null);
  const isShown = ({ body }: Decided) =>
    !isSum || body.checked.every(({ label }) => isWithin(confidentialityOf(label), clearance));
  const used = counted.reduce((sum, { units }) => sum + units, 0n);
  return {
    line: rule.line,
    text: rule.text,
    most: formatUnits(rule, capInUnits(rule)),
    adds: isShown(decided) ? formatUnits(rule, own.units) : null,
    used: counted.every(({ call }) => isShown(call)) ? formatUnits(rule, used) : null,
    count: counted.length,
    calls: counted.slice(0, CALLS_LISTED).map(({ call, units }) => ({
      index: call.index,
      time: call.time,
      tool: call.body.tool,
      adds: isSum && isShown(call) ? formatUnits(rule, units) : null,
    })),
    isComplete,
  };
}
