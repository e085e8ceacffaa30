import { runId } from "../../../flow/events/scalars.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { familyEvents } from "../../core/index.ts";
import { Bitmap, startOfPeriod } from "../../worker/index.ts";
import { computeReach } from "../forensics/trace/reach.ts";
import { judgeContent } from "./content/judge.ts";
import { createOnce, type Inquiry } from "./inquiry.ts";
import type { Field } from "./language/fields.ts";
import { type Period, parsePeriodTerm, requireTimeZone } from "./language/period.ts";
import { principalsNamed } from "./language/principals.ts";
import { PERIOD_FIELDS, parseQuery, type Term } from "./language/syntax.ts";
import { unknown } from "./language/unknown.ts";
import { reaches } from "./reader.ts";
import { type Scope, scopeOver, scopeToStanding } from "./scope.ts";
import { openQuery } from "./sealed-query.ts";
import type { Question, Unjudged, View } from "./view.ts";
import { VIEW_DEFINITIONS } from "./view-definitions.ts";

/** What a query says of one field. Each value that it means leads to how it was typed. */
export interface Condition {
  readonly included: Map<string, string>;
  readonly excluded: Map<string, string>;
  readonly matching: Bitmap;
}

/** The rows of a view that answer a question. */
export interface Selection {
  readonly view: View;
  /** It holds every event that the query's period, runs and indexes allow. */
  readonly scope: Scope;
  readonly rows: Bitmap;
  readonly unjudged: Unjudged;
  /** The rows that `unjudged` counts. */
  readonly unjudgedRows: Bitmap;
  /** With nothing sealed. */
  readonly query: string;
  readonly zone: string;
  /** Infinite at an end that the query leaves open. */
  readonly period: Period;
  readonly conditions: ReadonlyMap<string, Condition>;
  /** The rows as they would be if the query said nothing of this facet's field. */
  rowsIgnoring(facet: string): Bitmap;
  /** For what depends on the rows. */
  readonly once: Inquiry["once"];
}

function numberIn(field: string, text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new Refusal("invalid", `${field}: takes a whole number, and "${text.slice(0, 60)}" is none.`);
}

async function valuesMeant(
  inquiry: Inquiry,
  name: string,
  field: Field,
  choices: readonly string[],
  text: string,
): Promise<string[]> {
  if (field.takes === "principal") return principalsNamed(inquiry, text);
  if (field.takes === "number") return [String(numberIn(name, text))];
  if (choices.includes(text)) return [text];
  const start = text.toLowerCase().replace(/\*$/, "");
  const isPrefix = text.endsWith("*") || (field.takes === "digest" && start !== "");
  const meant = choices.filter((choice) =>
    isPrefix ? choice.toLowerCase().startsWith(start) : choice.toLowerCase() === start,
  );
  if (meant.length === 0) throw unknown(name, text, choices);
  return meant;
}

function readRun({ services, reader, once }: Inquiry, run: string): Promise<Bitmap> {
  if (!runId.safeParse(run).success)
    throw new Refusal("invalid", `"${run.slice(0, 60)}" is not a run's id, which is r_ and 22 characters.`);
  return once(`run ${run}`, async () => {
    const events = await familyEvents(services.log, run);
    const [opened] = events;
    if (opened?.type !== "run.opened" || !reaches(reader, [opened.body.system]))
      throw new Refusal("invalid", `There is no run "${run}".`);
    return Bitmap.of(events.map(({ index }) => index));
  });
}

/** One event, or a range such as `100..200` with both its ends. An end may be left open. */
function eventsAt({ coverage }: Inquiry, text: string): Bitmap {
  const [first = "", last = first] = text.split("..", 2);
  const until = last === "" ? coverage.size : Math.min(numberIn("index", last) + 1, coverage.size);
  return Bitmap.range(first === "" ? 0 : numberIn("index", first), until);
}

async function findNamed(inquiry: Inquiry, field: string, value: string): Promise<Bitmap> {
  if (field === "reached") return (await computeReach(inquiry, value)).calls;
  return field === "run" ? readRun(inquiry, value) : eventsAt(inquiry, value);
}

/** The fields that name events outright. None has a facet, so the periods that they rule out need not be loaded. */
const listNaming = (view: View) => (view === "calls" ? ["run", "index", "reached"] : ["run", "index"]);

async function loadScope(
  inquiry: Inquiry,
  view: View,
  terms: readonly Term[],
  { from, until }: Period,
): Promise<Scope> {
  if (VIEW_DEFINITIONS[view].isStanding) return scopeToStanding(inquiry);
  let periods = inquiry.history.periodsDuring(from, until);
  for (const name of listNaming(view)) {
    const values = terms.flatMap(({ field, negated, values }) => (field === name && !negated ? values : []));
    if (values.length === 0) continue;
    const named = Bitmap.union(await Promise.all(values.map((value) => findNamed(inquiry, name, value))));
    periods = periods.filter((period) => named.count(startOfPeriod(period), startOfPeriod(period + 1)) > 0);
  }
  return scopeOver(inquiry, periods);
}

async function conditionOf(scope: Scope, view: View, name: string, terms: readonly Term[]): Promise<Condition> {
  const { fields, content } = VIEW_DEFINITIONS[view];
  const field = fields.get(name);
  const computed = listNaming(view);
  if (!field && !computed.includes(name)) {
    throw unknown(`filter on ${view} named`, name, [
      ...fields.keys(),
      ...(content?.keys() ?? []),
      ...PERIOD_FIELDS,
      ...computed,
    ]);
  }
  const sets = field?.sets(scope);
  const choices = field?.takes === "principal" ? [] : (field?.choices?.(scope) ?? [...(sets?.keys() ?? [])]);
  const [included, excluded] = [new Map<string, string>(), new Map<string, string>()];
  for (const { values, negated } of terms) {
    for (const text of values) {
      const meant = field ? await valuesMeant(scope, name, field, choices, text) : [text];
      for (const value of meant) (negated ? excluded : included).set(value, text);
    }
  }
  const setOf = async (value: string) => (sets ? (sets.get(value) ?? new Bitmap()) : findNamed(scope, name, value));
  const anyOf = async (values: Map<string, string>) => Bitmap.union(await Promise.all([...values.keys()].map(setOf)));
  const wanted = included.size > 0 ? await anyOf(included) : scope.visible;
  return { included, excluded, matching: excluded.size > 0 ? wanted.without(await anyOf(excluded)) : wanted };
}

/** `after` starts where its period starts, and `before` ends there. */
function periodAsked(terms: readonly Term[], zone: string, now: number): Period {
  let [from, until] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  const bounds = terms.filter(({ field }) => PERIOD_FIELDS.includes(field));
  for (const { field, values, negated } of bounds) {
    const [text = "", another] = values;
    if (negated || another) throw new Refusal("invalid", `${field}: takes one date, and cannot be negated.`);
    const period = parsePeriodTerm(text, zone, now);
    if (field !== "before") from = Math.max(from, period.from);
    if (field !== "after") until = Math.min(until, field === "on" ? period.until : period.from);
  }
  if (from < until) return { from, until };
  // One of them may be the default period, which the reader did not type.
  const named = bounds.map(({ field, values }) => `${field}:${values[0]}`).join(" and ");
  const remedy = bounds.some(({ field }) => field === "before")
    ? "Remove one, or use on: for one day, since before: leaves out the day that it names."
    : "Remove one.";
  throw new Refusal("invalid", `The period ends before it starts: ${named} have no time in common. ${remedy}`);
}

async function selectionOf(
  inquiry: Inquiry,
  view: View,
  query: string,
  zone: string,
  within?: Period,
): Promise<Selection> {
  const terms = parseQuery(query);
  const asked = periodAsked(terms, zone, inquiry.now);
  const period = within
    ? { from: Math.max(asked.from, within.from), until: Math.min(asked.until, within.until) }
    : asked;
  const scope = await loadScope(inquiry, view, terms, period);
  const { index, visible } = scope;
  const { content, facets } = VIEW_DEFINITIONS[view];
  const conditions = new Map<string, Condition>();
  for (const { field } of terms) {
    if (PERIOD_FIELDS.includes(field) || conditions.has(field) || content?.has(field)) continue;
    conditions.set(
      field,
      await conditionOf(
        scope,
        view,
        field,
        terms.filter((term) => term.field === field),
      ),
    );
  }

  const ofView = scope.onceHere(`rows ${view}`, () => {
    const rows = VIEW_DEFINITIONS[view].rows?.(index);
    return rows ? visible.and(rows) : visible;
  });
  const isBounded = Number.isFinite(period.from) || Number.isFinite(period.until);
  const base = isBounded ? ofView.and(Bitmap.range(index.indexAt(period.from), index.indexAt(period.until))) : ofView;
  const narrow = (rows: Bitmap, applies: (field: string) => boolean) =>
    [...conditions].reduce((left, [field, { matching }]) => (applies(field) ? left.and(matching) : left), rows);
  // A facet is counted without its own terms, so only the other terms can spare the reading of content.
  const candidates = narrow(base, (field) => !facets.includes(field));
  const judged = await judgeContent(scope, content, terms, candidates);
  const faceted = (rows: Bitmap, ignored?: string) =>
    narrow(rows, (field) => facets.includes(field) && field !== ignored);
  const [rows, hidden, erased] = [faceted(judged.matching), faceted(judged.hidden), faceted(judged.erased)];
  return {
    view,
    scope,
    once: createOnce(),
    rows,
    unjudged: { hidden: hidden.count(), erased: erased.count() },
    unjudgedRows: hidden.or(erased),
    query,
    zone,
    period,
    conditions,
    rowsIgnoring: (facet) => (conditions.has(facet) ? faceted(judged.matching, facet) : rows),
  };
}

/** The period of a question that asks for nothing else. */
export function findSolePeriod({ services, reader, now }: Inquiry, question: Question): Period | undefined {
  const zone = requireTimeZone(question.timeZone);
  const terms = parseQuery(openQuery(services, reader, question.query ?? ""));
  return terms.every(({ field }) => PERIOD_FIELDS.includes(field)) ? periodAsked(terms, zone, now) : undefined;
}

/** `within` narrows the period of the query further. */
export async function select(inquiry: Inquiry, view: View, question: Question, within?: Period): Promise<Selection> {
  const zone = requireTimeZone(question.timeZone);
  const query = openQuery(inquiry.services, inquiry.reader, question.query ?? "");
  return inquiry.once(`selection ${view} ${zone} ${within?.from} ${within?.until} ${query}`, () =>
    selectionOf(inquiry, view, query, zone, within),
  );
}
