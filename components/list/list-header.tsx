import type { ReactNode } from "react";
import { counted } from "../../flow/wording.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { type List, NOUNS } from "./list.ts";
import { underQuery } from "./periods.ts";

/** How many of a list's rows have this value, by its facet. Undefined where the query itself names the field. */
export function countIn({ answer }: List, field: string, value: string): number | undefined {
  const values = answer?.facets.find((facet) => facet.field === field)?.values;
  if (!values || values.some(({ state }) => state !== null)) return undefined;
  return values.find((one) => one.value === value)?.count ?? 0;
}

/** "412 calls last quarter". */
export const describeListSize = ({ answer, view, query }: List): string =>
  counted(answer?.page.total ?? 0, NOUNS[view]) + underQuery(query);

/** A list page's header, whose sentence gives way when the query was refused. */
export function ListHeader({ list, title, ...props }: Parameters<typeof PageHeader>[0] & { list: List }): ReactNode {
  return <PageHeader {...props} title={list.answer ? title : "This query cannot be answered."} />;
}
