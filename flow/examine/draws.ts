import Big from "big.js";
import type { ControlFact } from "../events/control.ts";
import { rootRunId } from "../events/streams.ts";
import { isList, type Json } from "../json.ts";
import { formatPath, itemsAt, reach } from "../policy/paths.ts";
import type { ArgumentPath, LimitRule, OnceRule, Tool } from "../policy/policy.ts";
import type { Typed } from "../policy/term.ts";
import type { CallCommand } from "../run/call-inputs.ts";
import type { Scope } from "../run/scope.ts";
import { parseAmount } from "../types/amount.ts";
import { foldKey, isFreeText } from "../types/fold.ts";
import { matchKey } from "../types/match.ts";
import { toolUnder } from "../types/wide.ts";
import { conformed } from "./conformed.ts";
import type { Evidence } from "./trusted-set.ts";
import { isUnread } from "./unread.ts";

/** A rule that looks at earlier calls, in any run. */
export type CountingRule = LimitRule | OnceRule;

export const isCounting = (rule: { readonly kind: string }): rule is CountingRule =>
  rule.kind === "limit" || rule.kind === "once";

/** What is counted and for whom. It names no line, cap or period, so it outlasts a change of those. */
export interface Counter {
  readonly series: string;
  readonly key: string;
}

/** What one call adds to one counter. */
export interface Draw {
  readonly counter: Counter;
  readonly units: bigint;
}

/** A unit is the last of the eight decimal places that an amount can have. */
const UNITS_IN_ONE = 100_000_000;
/** So that a draw takes the same room in a leaf whatever its size. */
export const UNIT_BYTES = 16;
const TOO_MANY_UNITS = 2n ** BigInt(8 * UNIT_BYTES);

const PLACES = 8;
/** As every amount is written. It needs no arithmetic and no rounding. */
const WHOLE_UNITS = /^(\d+)(?:\.(\d{1,8}))?$/;

function toUnits(value: string | number, rounding: Big.RoundingMode): bigint {
  const digits = WHOLE_UNITS.exec(String(value));
  if (digits) return BigInt(digits[1] + (digits[2] ?? "").padEnd(PLACES, "0"));
  return BigInt(Big(value).times(UNITS_IN_ONE).round(0, rounding).toFixed());
}

export const fromUnits = (units: bigint): Big => Big(units.toString()).div(UNITS_IN_ONE);

const caps = new WeakMap<LimitRule, { readonly units: bigint; readonly currency: string | undefined }>();

function readCap(rule: LimitRule) {
  let cap = caps.get(rule);
  if (!cap) {
    const amount = parseAmount(rule.most);
    cap = { units: toUnits(amount?.value ?? rule.most, Big.roundDown), currency: amount?.currency };
    caps.set(rule, cap);
  }
  return cap;
}

export const capInUnits = (rule: LimitRule): bigint => readCap(rule).units;

export const findCurrency = (rule: CountingRule): string | undefined =>
  rule.kind === "limit" ? readCap(rule).currency : undefined;

const isPerRun = ({ window }: CountingRule): boolean => window?.per === "run";

/** Calls count if they were decided after this moment, in milliseconds. */
export const windowStart = ({ window }: CountingRule, now: number): number =>
  window?.per === "time" ? now - window.ms : Number.NEGATIVE_INFINITY;

export const listCountedTools = (rule: CountingRule): readonly string[] =>
  rule.kind === "once" ? rule.tools : Object.keys(rule.counts);

const findSum = (rule: CountingRule, tool: string) => (rule.kind === "limit" ? rule.counts[tool] : undefined);

const lastSeries = new WeakMap<CountingRule, { system: string; tool: string; name: string }>();

/** Each tool has its own, so a rule that gains or loses a tool keeps what the others have counted. */
export function nameSeries(system: string, rule: CountingRule, tool: string): string {
  const last = lastSeries.get(rule);
  if (last?.system === system && last.tool === tool) return last.name;
  const sum = findSum(rule, tool);
  const by = rule.by.map(formatPath).sort();
  const name = JSON.stringify([system, tool, sum && formatPath(sum), findCurrency(rule), by, isPerRun(rule)]);
  lastSeries.set(rule, { system, tool, name });
  return name;
}

/** `parts` are the key's values, each after its path. */
export const nameKey = (system: string, run: string | null, parts: readonly string[]): string =>
  JSON.stringify([system, run, parts.toSorted()]);

/** The arguments that have their type, in normal form. */
type Values = ReadonlyMap<string, Json>;

/** An optional value that is left out is a key of its own, which all such calls share. */
function readKeyPart(scope: Scope, tool: Tool, values: Values, path: ArgumentPath): string | undefined {
  const [item] = itemsAt(tool, values, path);
  if (!item) return values.has(path.argument) || tool.parameters.get(path.argument)?.optional ? "" : undefined;
  const key = isUnread(scope, item.content) ? undefined : matchKey(item.type, item.content);
  return key !== undefined && isFreeText(item.type) ? foldKey(key) : key;
}

/** Undefined if one is left out, since the tool may then choose a value of its own. */
function listTerms({ type, content }: Typed, fields: readonly string[]): (Json | undefined)[] {
  if (type.kind === "List" && isList(content))
    return content.flatMap((element) => listTerms({ type: type.of, content: element }, fields));
  if (fields.length === 0) return [content];
  const inner = reach({ type, content }, fields.slice(0, 1));
  if (inner.length === 0) return fields[0] === "*" ? [] : [undefined];
  return inner.flatMap((value) => listTerms(value, fields.slice(1)));
}

interface Measure {
  /** Of a call that cannot be counted whole, the part that can. It counts if the call goes ahead all the same. */
  readonly units: bigint;
  readonly uncountable: ControlFact["uncountable"];
}

function measure(rule: CountingRule, tool: Tool, values: Values): Measure {
  const sum = findSum(rule, tool.name);
  if (!sum) return { units: BigInt(UNITS_IN_ONE), uncountable: undefined };
  const [type, content] = [tool.parameters.get(sum.argument)?.type, values.get(sum.argument)];
  const terms = type && content !== undefined ? listTerms({ type, content }, sum.fields ?? []) : [undefined];
  const currency = findCurrency(rule);
  let units = 0n;
  let uncountable: Measure["uncountable"];
  for (const term of terms) {
    const amount = currency === undefined || term === undefined ? undefined : parseAmount(term);
    const value = currency === undefined ? term : amount?.value;
    if (typeof value !== "string" && typeof value !== "number") uncountable ??= "unreadable";
    else if (amount?.currency !== currency) uncountable ??= "currency";
    else if (!amount && Big(value).lt(0)) uncountable ??= "negative";
    else units += toUnits(value, Big.roundUp);
  }
  return units < TOO_MANY_UNITS ? { units, uncountable } : { units: TOO_MANY_UNITS - 1n, uncountable: "unreadable" };
}

/** What one call means to one rule. Without a key, the call cannot be counted at all. */
export type Measured = Measure & { readonly key?: string };

export function readDraw(scope: Scope, rule: CountingRule, tool: Tool, values: Values): Measured {
  const parts: string[] = [];
  for (const path of rule.by) {
    const part = readKeyPart(scope, tool, values, path);
    if (part === undefined) return { units: 0n, uncountable: "unreadable" };
    parts.push(JSON.stringify([formatPath(path), part]));
  }
  const { units, uncountable } = measure(rule, tool, values);
  return { units, uncountable, key: nameKey(scope.system, isPerRun(rule) ? rootRunId(scope.run.id) : null, parts) };
}

/** A tool's limits and `once` rules, in their order. */
export const listCountingRules = ({ policy }: Scope, tool: string | null): CountingRule[] =>
  (tool === null ? undefined : policy.tools.get(tool))?.controls.filter(isCounting) ?? [];

/** What a call adds if it goes ahead. Rules that count the same, such as for a day and for a month, share a counter. */
export function toDraws(scope: Scope, tool: string | null, measures: readonly Measured[]): Draw[] {
  if (tool === null || measures.length === 0) return [];
  const draws = new Map<string, Draw>();
  for (const [at, rule] of listCountingRules(scope, tool).entries()) {
    const [series, { key, units } = { units: 0n }] = [nameSeries(scope.system, rule, tool), measures[at]];
    if (key !== undefined && !draws.has(series)) draws.set(series, { counter: { series, key }, units });
  }
  return [...draws.values()];
}

export function listDraws(evidence: Evidence, command: CallCommand): Draw[] {
  const { scope } = evidence;
  const declared = command.tool === null ? undefined : scope.policy.tools.get(command.tool);
  if (!declared?.controls.some(isCounting)) return [];
  const tool = toolUnder(scope.rules, declared);
  const values = conformed(tool, command.arguments, evidence);
  const measures = tool.controls.filter(isCounting).map((rule) => readDraw(scope, rule, tool, values));
  return toDraws(scope, tool.name, measures);
}
