/** By the term that asks for each. */
export const PERIODS: ReadonlyMap<string, string> = new Map([
  ["", "All time"],
  ["on:today", "Today"],
  ["after:7d", "Last 7 days"],
  ["after:30d", "Last 30 days"],
  ["on:this-quarter", "This quarter"],
  ["on:last-quarter", "Last quarter"],
]);

const PERIOD_TERM = /(?<=^|\s)(?:after|before|on):(?:"[^"]*"|\S+)/gi;

/** The terms of a query that bound its time. They mean the same in every view, so links carry them along. */
export const findPeriodTerm = (query: string): string => query.match(PERIOD_TERM)?.join(" ") ?? "";

/** For the end of a headline, so that a filtered count is never read as the whole. */
export function underQuery(query: string): string {
  if (query === "") return "";
  const period = PERIODS.get(query)?.toLowerCase();
  if (!period) return " under this filter";
  return query.startsWith("after:") ? ` in the ${period}` : ` ${period}`;
}
