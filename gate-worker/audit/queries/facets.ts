import { isRefusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import type { Bitmap } from "../../worker/index.ts";
import { listPeriods, titleOfFinding } from "../../worker/index.ts";
import { type Inquiry, inquire } from "./inquiry.ts";
import { FIELDS, type Field } from "./language/fields.ts";
import { readSpellings } from "./language/principals.ts";
import type { Reader } from "./reader.ts";
import { type Scope, scopeOver, scopeToStanding } from "./scope.ts";
import { type Selection, select } from "./selection.ts";
import { tally } from "./tally.ts";
import type { Facet, Question, View } from "./view.ts";
import { VIEW_DEFINITIONS } from "./view-definitions.ts";

const FACET_VALUES = 12;
const COMPLETION_VALUES = 200;

/** A grant can reach several systems, of which the reader may know only some. */
function countsOf(scope: Scope, field: Field, rows: Bitmap) {
  const counts = tally(field.sets(scope), rows);
  const { systems } = scope.reader;
  return field === FIELDS.system && systems !== "all" ? counts.filter(([name]) => systems.includes(name)) : counts;
}

async function spellerOf(inquiry: Inquiry, field: Field, values: readonly string[]) {
  if (field.takes === "principal") return readSpellings(inquiry, values);
  return (value: string) => ({ value, label: field === FIELDS.finding ? titleOfFinding(value) : value });
}

async function facetOf(inquiry: Inquiry, selection: Selection, name: string, field: Field): Promise<Facet> {
  const counts = new Map(countsOf(selection.scope, field, selection.rowsIgnoring(name)));
  const { included, excluded } = selection.conditions.get(name) ?? {};
  const frequent = [...counts.keys()].slice(0, FACET_VALUES);
  const shown = [...new Set([...frequent, ...(included?.keys() ?? []), ...(excluded?.keys() ?? [])])];
  const spell = await spellerOf(inquiry, field, shown);
  const values = shown.map((value) => {
    const typed = field.takes === "principal" ? (excluded?.get(value) ?? included?.get(value)) : undefined;
    const asked = included?.has(value) ? ("included" as const) : null;
    const state = excluded?.has(value) ? ("excluded" as const) : asked;
    const spelt = spell(value);
    return { value: typed || spelt.value, label: spelt.label, count: counts.get(value) ?? 0, state };
  });
  return {
    field: name,
    title: field.title,
    values,
    more: counts.size - shown.filter((value) => counts.has(value)).length,
  };
}

export async function readFacets(services: Services, reader: Reader, view: View, question: Question): Promise<Facet[]> {
  const inquiry = await inquire(services, reader, question.at);
  const selection = await select(inquiry, view, question);
  const { fields, facets } = VIEW_DEFINITIONS[view];
  const found: Facet[] = [];
  for (const name of facets) {
    const field = fields.get(name);
    if (field) found.push(await facetOf(inquiry, selection, name, field));
  }
  return found;
}

export interface Completion {
  readonly field: string;
  readonly title: string;
  readonly values: readonly { readonly value: string; readonly label: string }[];
}

const plain = (field: string, title: string, values: readonly string[] = []): Completion => ({
  field,
  title,
  values: values.map((value) => ({ value, label: value })),
});

const PERIODS = [
  "today",
  "yesterday",
  "7d",
  "30d",
  "this-month",
  "last-month",
  "this-quarter",
  "last-quarter",
  "this-year",
];

/** The rows that values are offered from: those of the question's periods, whatever else it asks, and of the newest. */
async function findOffering(inquiry: Inquiry, view: View, question: Question) {
  const { history } = inquiry;
  const { isStanding, rows } = VIEW_DEFINITIONS[view];
  const asked = await select(inquiry, view, question).catch((error) => {
    if (!isRefusal(error)) throw error;
    return undefined;
  });
  const periods = new Set([...(asked ? listPeriods(asked.scope.index.events) : []), history.newest]);
  const scope = isStanding ? scopeToStanding(inquiry) : await scopeOver(inquiry, [...periods]);
  return { scope, rows: rows ? scope.visible.and(rows(scope.index)) : scope.visible };
}

/** Every field of a view with the values to offer for it. Of very many, the newest. */
export async function readCompletions(
  services: Services,
  reader: Reader,
  view: View,
  question: Question = {},
): Promise<Completion[]> {
  const { scope, rows } = await findOffering(await inquire(services, reader), view, question);
  const completions: Completion[] = [];
  for (const [name, field] of VIEW_DEFINITIONS[view].fields) {
    const occurs = (value: string) => field.sets(scope).get(value)?.meets(rows);
    const all = field.choices?.(scope) ?? [...field.sets(scope).keys()];
    const values = (field.takes === undefined || field.choices ? all : all.filter(occurs)).slice(-COMPLETION_VALUES);
    completions.push({ field: name, title: field.title, values: values.map(await spellerOf(scope, field, values)) });
  }
  for (const [name, field] of VIEW_DEFINITIONS[view].content ?? [])
    completions.push(plain(name, field.title, await field.offer?.(scope, rows)));
  const periods = [
    plain("after", "From the start of", PERIODS),
    plain("before", "Until the start of", PERIODS),
    plain("on", "During", PERIODS),
  ];
  return [...completions, ...periods, plain("run", "Run"), plain("index", "Event number")];
}
