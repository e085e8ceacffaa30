import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import {
  capInUnits,
  findCurrency,
  fromUnits,
  listCountedTools,
  nameKey,
  nameSeries,
  windowStart,
} from "../../../flow/examine/draws.ts";
import { requirePolicy } from "../../../flow/governance/state.ts";
import type { Json } from "../../../flow/json.ts";
import { confidentialityOf, isWithin } from "../../../flow/label.ts";
import { itemsAt } from "../../../flow/policy/paths.ts";
import type { LimitRule } from "../../../flow/policy/policy.ts";
import { goesAhead } from "../../../flow/run/call-inputs.ts";
import { conform } from "../../../flow/types/conform.ts";
import { isLedgerError } from "../../../ledger/format/error.ts";
import { LiveTally, type Services, splitToken } from "../../core/index.ts";
import { Bitmap, type Terms } from "../../worker/index.ts";
import { type Inquiry, inquire } from "./inquiry.ts";
import type { Reader } from "./reader.ts";
import { findWithinReach } from "./scope.ts";

type Decided = Event<"call.decided">;

/** One total under a limit: the only one, or that of one key or run. */
export interface LimitTotal {
  /** The newest call that was counted in it. Null for a limit with one total. */
  readonly call: number | null;
  /** The values of the limit's keys. Null where they are erased or above the reader's clearance. */
  readonly key: readonly string[] | null;
  readonly used: string;
  /** Past 1 where people signed past the limit, or calls were only observed. */
  readonly share: number;
}

export interface LimitUse {
  readonly line: number;
  readonly text: string;
  readonly most: string;
  readonly isPerRun: boolean;
  /** The fullest first. A sum is made of content, and so is `hidden` from a reader who is not cleared for its tools. */
  readonly totals: readonly LimitTotal[] | "hidden" | "recounting";
  /** How many further totals are in use, none of them fuller. */
  readonly more: number;
  /** Set if older calls may have keys that are not here: how many calls were looked at. */
  readonly newestOnly: number | null;
}

const CALLS_LOOKED_AT = 1000;
const TOTALS_SHOWN = 8;

export function formatUnits(rule: LimitRule, units: bigint): string {
  const currency = findCurrency(rule);
  const [whole = "", decimals = ""] = fromUnits(units).toFixed().split(".");
  const fraction = currency ? decimals.padEnd(2, "0") : decimals;
  return `${BigInt(whole).toLocaleString("en")}${fraction && `.${fraction}`}${currency ? ` ${currency}` : ""}`;
}

/** Newest first. The projection only says where to look: every total comes from the gate's own tallies. */
async function readRecentCalls({ services, reader, history, now }: Inquiry, system: string, rule: LimitRule) {
  const among = (index: Terms) => [
    index.term("type", "call.decided"),
    Bitmap.union(listCountedTools(rule).map((tool) => index.term("tool", tool))),
    findWithinReach(reader, index),
  ];
  const after = windowStart(rule, now);
  const calls = await history.findNewest("system", system, { among, after, most: CALLS_LOOKED_AT });
  const leaves = await services.log.leaves(calls.map(({ index }) => index));
  return leaves.map(assumeEvent).filter((event) => event.type === "call.decided");
}

const isCleared = (reader: Reader, { body }: Decided): boolean =>
  body.checked.every(({ label }) => isWithin(confidentialityOf(label), reader.clearance(body.system)));

async function readKey({ services, reader }: Inquiry, rule: LimitRule, call: Decided): Promise<string[] | null> {
  const { body, index: at } = call;
  const tool = services.gate.governance.policies.policy(body.policy).tools.get(body.tool ?? "");
  const passed = body.arguments.filter(({ name }) => rule.by.some(({ argument }) => argument === name));
  if (!tool || (passed.length > 0 && !isCleared(reader, call))) return null;
  const openings = await services.log.content(passed.map(({ content }) => ({ at, commitment: content })));
  const values = new Map<string, Json>();
  for (const { name, content } of passed) {
    const [parameter, opening] = [tool.parameters.get(name ?? ""), openings.get(content)];
    if (!parameter || !opening) return null;
    values.set(parameter.name, conform(parameter.type, opening.content as Json) ?? (opening.content as Json));
  }
  return rule.by.map((path) => {
    const value = itemsAt(tool, values, path)[0]?.content ?? "(left out)";
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}

function isHidden(
  { services, reader }: Inquiry,
  system: string,
  rule: LimitRule,
  counted: readonly Decided[],
): boolean {
  const declared = requirePolicy(services.gate.governance, system).tools;
  const mayRead = (tool: string) => isWithin(declared.get(tool)?.clearance ?? "secret", reader.clearance(system));
  const isSum = Object.values(rule.counts).some((sum) => sum !== null);
  return isSum && !(listCountedTools(rule).every(mayRead) && counted.every((call) => isCleared(reader, call)));
}

/** Undefined while the tallies are counted again. */
const readSums = ({ tallies }: Services, tokens: readonly string[], after: number) =>
  new LiveTally(tallies).readSums(tokens, after).catch((error) => {
    if (!isLedgerError(error, "unavailable") || tallies.isAtHead()) throw error;
  });

/** The total that one call falls under: as it is now, and as it would be with the call. */
export type LimitStanding =
  | { readonly used: string; readonly most: string; readonly adds: string; readonly total: string }
  | "hidden"
  | "recounting";

export async function readLimitStanding(
  services: Services,
  reader: Reader,
  system: string,
  rule: LimitRule,
  { key, units }: { readonly key: string; readonly units: bigint },
): Promise<LimitStanding> {
  const inquiry = await inquire(services, reader);
  const after = windowStart(rule, inquiry.now);
  const calls = await readRecentCalls(inquiry, system, rule);
  const counted = calls.filter(({ time, body }) => Date.parse(time) > after && goesAhead(body));
  if (isHidden(inquiry, system, rule, counted)) return "hidden";
  const tokens = listCountedTools(rule).map((tool) =>
    services.tallies.cipher.tokenFor({ series: nameSeries(system, rule, tool), key }),
  );
  const sums = await readSums(services, tokens, after);
  if (!sums) return "recounting";
  const used = sums.reduce((sum, one) => sum + one, 0n);
  const format = (amount: bigint) => formatUnits(rule, amount);
  return { used: format(used), most: format(capInUnits(rule)), adds: format(units), total: format(used + units) };
}

async function readLimitUse(inquiry: Inquiry, system: string, rule: LimitRule): Promise<LimitUse> {
  const { services, now } = inquiry;
  const { cipher } = services.tallies;
  const [cap, after, tools] = [capInUnits(rule), windowStart(rule, now), listCountedTools(rule)];
  const isPerRun = rule.window.per === "run";
  const use = { line: rule.line, text: rule.text, most: formatUnits(rule, cap), isPerRun, more: 0, newestOnly: null };
  const calls = (await readRecentCalls(inquiry, system, rule)).filter(({ time }) => Date.parse(time) > after);
  const counted = calls.filter(({ body }) => goesAhead(body));

  if (isHidden(inquiry, system, rule, counted)) return { ...use, totals: "hidden" };

  const series = tools.map((tool) => cipher.hashSeries(nameSeries(system, rule, tool)));
  const hasOneTotal = !isPerRun && rule.by.length === 0;
  const newestByKey = new Map<string, Decided | undefined>();
  if (hasOneTotal) newestByKey.set(cipher.hashKey(nameKey(system, null, [])), undefined);
  for (const call of hasOneTotal ? [] : counted) {
    const { draws } = call.body.facts;
    const tokens = draws === undefined ? [] : cipher.openDraws(draws).draws.map(({ token }) => splitToken(token));
    const key = tokens.find((token) => series.includes(token.series))?.key;
    if (key !== undefined && !newestByKey.has(key)) newestByKey.set(key, call);
  }

  const tokens = [...newestByKey.keys()].flatMap((key) => series.map((one) => key + one));
  const sums = await readSums(services, tokens, after);
  if (!sums) return { ...use, totals: "recounting" };
  const inUse = [...newestByKey.values()]
    .map((call, place) => {
      const ofKey = sums.slice(place * series.length, (place + 1) * series.length);
      return { call, units: ofKey.reduce((sum, units) => sum + units, 0n) };
    })
    .filter(({ units }) => hasOneTotal || units > 0n)
    .sort((a, b) => Number(b.units - a.units));
  const totals = inUse.slice(0, TOTALS_SHOWN).map(async ({ call, units }) => ({
    call: call?.index ?? null,
    key: call ? await readKey(inquiry, rule, call) : [],
    used: formatUnits(rule, units),
    share: units === cap ? 1 : Number(units) / Number(cap),
  }));
  return {
    ...use,
    totals: await Promise.all(totals),
    more: inUse.length - totals.length,
    newestOnly: !hasOneTotal && calls.length === CALLS_LOOKED_AT ? CALLS_LOOKED_AT : null,
  };
}

/** What is used, now, of each limit in the policy in force. The caller has checked that the reader reaches the system. */
export async function readLimitUses(services: Services, reader: Reader, system: string): Promise<LimitUse[]> {
  const { rules } = requirePolicy(services.gate.governance, system);
  const limits = [...rules.values()].filter((rule) => rule.kind === "limit");
  if (limits.length === 0) return [];
  const inquiry = await inquire(services, reader);
  return Promise.all(limits.map((rule) => readLimitUse(inquiry, system, rule)));
}
