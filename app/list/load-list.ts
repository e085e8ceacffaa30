import type { Answer, List } from "../../components/list/list.ts";
import { isRefusal, Refusal } from "../../flow/refusal.ts";
import type { Sampling } from "../../gate-worker/audit/index.ts";
import {
  listSortKeys,
  listView,
  type Paging,
  parseQuery,
  readCompletions,
  readFacets,
  readTimeline,
  sampleView,
  VIEWS,
  type View,
} from "../../gate-worker/audit/index.ts";
import { holdsRole } from "../../gate-worker/governance/index.ts";
import { orRefusal, type Parameters, requireWholeNumber, textIn } from "../parameters.ts";
import { AUDITING_ROLES, type Reading } from "../reader.ts";

/** A term that the page adds to every query, such as the principal on a principal's page. */
interface Fixed {
  readonly field: string;
  readonly value: string;
}

export function viewIn(parameters: Parameters): View {
  const view = VIEWS.find((name) => name === textIn(parameters, "view"));
  if (!view) throw new Refusal("invalid", `A view is one of ${VIEWS.join(", ")}.`);
  return view;
}

export function sampleIn(parameters: Parameters): Sampling | undefined {
  const seed = textIn(parameters, "seed");
  return seed ? { seed, size: requireWholeNumber(textIn(parameters, "size"), "A sample's size") } : undefined;
}

function pagingIn(parameters: Parameters): Paging {
  const cursor = (name: string) =>
    textIn(parameters, name) ? requireWholeNumber(textIn(parameters, name), `"${name}" in the address`) : undefined;
  return { before: cursor("before"), after: cursor("after"), last: textIn(parameters, "last") !== "" };
}

/** All that a `ListView` draws, from the page's address. A bad query comes back as its refusal. */
export async function loadList<V extends View>(
  reading: Reading,
  view: V,
  parameters: Parameters,
  fixed?: Fixed,
): Promise<List<V>> {
  const { services, reader, timeZone } = reading;
  const query = textIn(parameters, "q");
  const wholeQuery = fixed ? `${fixed.field}:${fixed.value} ${query}`.trim() : query;
  const question = { query: wholeQuery, timeZone };
  const isFree = ({ field }: { field: string }) => field !== fixed?.field;

  const answer = await orRefusal(async (): Promise<Answer<V>> => {
    // A second term of the same field would widen the list beyond the page's subject.
    if (!parseQuery(query).every(isFree))
      throw new Refusal("invalid", `This page is about one ${fixed?.field} already.`);
    const sample = sampleIn(parameters);
    const sort = textIn(parameters, "sort") || undefined;
    const page = await (sample
      ? sampleView(services, reader, view, question, sample, sort)
      : listView(services, reader, view, question, { ...pagingIn(parameters), sort }));
    const [facets, timeline] = await Promise.all([
      readFacets(services, reader, view, question),
      readTimeline(services, reader, view, question),
    ]);
    return { page, facets: facets.filter(isFree), timeline, sample };
  });
  const completions = (await readCompletions(services, reader, view)).filter(isFree);
  return {
    view,
    query,
    wholeQuery,
    completions,
    sortKeys: listSortKeys(view),
    mayExport: holdsRole(reading.viewer, AUDITING_ROLES),
    ...(isRefusal(answer) ? { refusal: answer.message } : { answer }),
  };
}
