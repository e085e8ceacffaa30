import type { ColumnSizingState, SortingState } from "@tanstack/react-table";
import { WIDTHS } from "./columns.ts";

type Parameter = string | null | undefined;
type Columns = readonly { readonly id: string; readonly meta?: { readonly optional?: boolean } | undefined }[];

const NEWEST_FIRST = "-time";

/** `tool` ascends and `-tool` descends. */
export function parseSorting(sort: Parameter): SortingState {
  const text = sort || NEWEST_FIRST;
  return [{ id: text.replace(/^-/, ""), desc: text.startsWith("-") }];
}

export function formatSorting([first]: SortingState): string | null {
  const text = first ? `${first.desc ? "-" : ""}${first.id}` : NEWEST_FIRST;
  return text === NEWEST_FIRST ? null : text;
}

export const formatWidths = (widths: ColumnSizingState): string =>
  Object.entries(widths)
    .map(([id, width]) => `${id}.${width}`)
    .join(" ");

export const clampWidth = (width: number): number =>
  Math.round(Math.min(Math.max(width, WIDTHS.minSize), WIDTHS.maxSize));

/** An address may be older than the page, or typed, so what names no column is passed over. */
export function parseLayout(columns: Columns, asked: Record<"shown" | "order" | "widths", Parameter>) {
  const ids = columns.map(({ id }) => id);
  const known = (text: Parameter) => text?.split(" ").filter((id) => ids.includes(id)) ?? [];
  const shown = known(asked.shown);
  const widths = [...(asked.widths ?? "").matchAll(/(\S+)\.(\d+)/g)].filter(([, id = ""]) => ids.includes(id));
  return {
    columnOrder: [...new Set([...known(asked.order), ...ids])],
    columnSizing: Object.fromEntries(widths.map(([, id = "", width]) => [id, clampWidth(Number(width))])),
    columnVisibility: Object.fromEntries(
      columns.map(({ id, meta }) => [id, shown.length > 0 ? shown.includes(id) : !meta?.optional]),
    ),
  };
}
