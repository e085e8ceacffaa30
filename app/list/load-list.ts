import type { Answer, List } from "../../components/list/list.ts";
import { isRefusal, Refusal } from "../../flow/refusal.ts";
import {
  countNewerRows,
  describeView,
  findDefaultPeriod,
  listSavedViews,
  listSortKeys,
  listView,
  mayHoldContent,
  openQuery,
  type Paging,
  parseQuery,
  readCompletions,
  readFacets,
  readTimeline,
  readTotals,
  sampleView,
  sealQuery,
  type Totals,
  type View,
} from "../../gate-worker/audit/index.ts";
import { holdsRole } from "../../gate-worker/governance/index.ts";
import { forget, save } from "../(explorer)/views/actions.ts";
import { orRefusal, type Parameters, textIn } from "../parameters.ts";
import { AUDITING_ROLES, type Reading } from "../reader.ts";
import { readdress } from "./readdress.ts";
import { numberIn, queryIn, questionIn, sampleIn } from "./view-in.ts";

/** A term that the page adds to every query, such as the principal on a principal's page. */
interface Fixed {
  readonly field: string;
  readonly value: string;
}

const pagingIn = (parameters: Parameters): Paging => ({
  before: numberIn(parameters, "before"),
  after: numberIn(parameters, "after"),
  last: textIn(parameters, "last") !== "",
});

/** All that a `ListView` draws, from the page's address. A bad query comes back as its refusal. */
export async function loadList<V extends View>(
  reading: Reading,
  view: V,
  parameters: Parameters,
  fixed?: Fixed,
): Promise<List<V>> {
  const { services, reader, viewer } = reading;
  // An open finding needs attention however old it is, and a page about one subject is about all that it did.
  const defaultPeriod = fixed || view === "findings" ? "" : await findDefaultPeriod(services, reader);
  const addressed = queryIn(parameters, defaultPeriod);
  const opened = await orRefusal(async () => openQuery(services, reader, addressed));
  const query = isRefusal(opened) ? addressed : opened;
  const whole = (own: string) => (fixed ? `${fixed.field}:${fixed.value} ${own}`.trim() : own);
  const question = { ...questionIn(reading, parameters), query: whole(query) };
  const isFree = ({ field }: { field: string }) => field !== fixed?.field;

  const answer = await orRefusal(async (): Promise<Answer<V>> => {
    if (isRefusal(opened)) throw opened;
    // A second term of the same field would widen the list beyond the page's subject.
    if (!parseQuery(query).every(isFree))
      throw new Refusal("invalid", `This page is about one ${fixed?.field} already.`);
    // An address that was typed by hand must not be passed on with its values.
    if (mayHoldContent(addressed)) await readdress("q", sealQuery(services, reader, query));
    const sample = sampleIn(parameters);
    const sort = textIn(parameters, "sort") || undefined;
    const page = await (sample
      ? sampleView(services, reader, view, question, sample, sort)
      : listView(services, reader, view, question, { ...pagingIn(parameters), sort }));
    const [facets, timeline, record, newer] = await Promise.all([
      readFacets(services, reader, view, question),
      readTimeline(services, reader, view, question),
      describeView(services, reader, view, question),
      question.at ? countNewerRows(services, reader, view, question) : undefined,
    ]);
    return { page, facets: facets.filter(isFree), timeline, sample, record, newer };
  });
  const [completions, saved] = await Promise.all([
    readCompletions(services, reader, view, question),
    listSavedViews(services, reader, view),
  ]);
  return {
    view,
    query,
    wholeQuery: question.query,
    addressQuery: whole(addressed),
    hasDefaultPeriod: defaultPeriod !== "",
    completions: completions.filter(isFree),
    sortKeys: listSortKeys(view),
    mayExport: holdsRole(viewer, AUDITING_ROLES),
    views: { saved, save, forget, mayForgetAny: holdsRole(viewer, ["admin"]) },
    ...(isRefusal(answer) ? { refusal: answer.message } : { answer, at: question.at }),
  };
}

/** Of a list of calls, and of its sample if it shows one. */
export async function loadTotals(
  { services, reader, timeZone }: Reading,
  { answer, wholeQuery: query, at }: List<"calls">,
): Promise<{ totals: Totals; ofSample: Totals | undefined } | undefined> {
  if (!answer) return undefined;
  const question = { query, timeZone, at };
  const ofSample = answer.sample && (await readTotals(services, reader, question, answer.sample));
  return { totals: await readTotals(services, reader, question), ofSample };
}
