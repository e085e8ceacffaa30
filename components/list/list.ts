import { formatQuery, parseQuery } from "../../gate-worker/audit/browser.ts";
import type {
  Completion,
  Facet,
  Newer,
  Page,
  Rows,
  Sampling,
  SavedView,
  Timeline,
  View,
  ViewRecord,
} from "../../gate-worker/audit/index.ts";
import type { FormAction } from "../ui/action-form.tsx";

export interface Answer<V extends View> {
  readonly page: Page<Rows[V]>;
  readonly facets: readonly Facet[];
  readonly timeline: Timeline;
  readonly sample: Sampling | undefined;
  readonly record: ViewRecord;
  /** For an address that is pinned, how the view would differ now. */
  readonly newer: Newer | undefined;
}

/** One view under one query, as the server hands it to the browser. */
export interface List<V extends View = View> {
  readonly view: V;
  /** What stands in the query bar. */
  readonly query: string;
  /** The same, with the terms that the page itself adds. Exports and samples use this one. */
  readonly wholeQuery: string;
  /** The whole query as it may stand in an address, with its values of content encrypted. */
  readonly addressQuery: string;
  /** An address without a query stands for the recent days, and not for all time. */
  readonly hasDefaultPeriod: boolean;
  /** The pin in the address. Without one the list is drawn now, and its page has the pin. */
  readonly at?: string | undefined;
  readonly views: {
    readonly saved: readonly SavedView[];
    readonly save: FormAction;
    readonly forget: FormAction;
    readonly mayForgetAny: boolean;
  };
  readonly completions: readonly Completion[];
  /** The ids of the columns by which the server can sort all the rows. */
  readonly sortKeys: readonly string[];
  readonly mayExport: boolean;
  /** Exactly one of these two is there. */
  readonly answer?: Answer<V>;
  readonly refusal?: string;
}

/** What names just the rows on the screen, for an export or the printed sheets. */
export const listViewFields = ({ view, wholeQuery }: List, { page, sample }: Answer<View>): Record<string, string> => ({
  view,
  q: wholeQuery,
  at: page.at,
  total: String(page.total),
  ...(sample && { seed: sample.seed, size: String(sample.size), by: sample.by ?? "row" }),
});

/** What one row of each view is called. */
export const NOUNS: Record<View, string> = {
  events: "event",
  calls: "call",
  runs: "run",
  requests: "request",
  trust: "trust injection",
  findings: "finding",
};

/** The address of a page under a query that is made of these terms. */
export function listHref(path: string, ...terms: readonly string[]): string {
  const q = terms.filter(Boolean).join(" ");
  return q ? `${path}?${new URLSearchParams({ q })}` : path;
}

/** The same for a page that has a default period, where all time must be asked for by an empty query. */
export const exactHref = (path: string, q: string): string => `${path}?${new URLSearchParams({ q })}`;

/** Terms of one field are alternatives, so a link that narrows by a field first drops those that are there. */
export const withoutField = (query: string, name: string): string =>
  formatQuery(parseQuery(query).filter(({ field }) => field !== name));
