import {
  type ColumnDef,
  columnOrderingFeature,
  columnSizingFeature,
  columnVisibilityFeature,
  rowSelectionFeature,
  rowSortingFeature,
  tableFeatures,
} from "@tanstack/react-table";
import type { ReactNode } from "react";
import type { Row } from "../../gate-worker/audit/index.ts";

interface ColumnLook {
  /** It takes the spare width, and a line of its own on a phone. */
  readonly wide?: boolean;
  readonly numeric?: boolean;
  /** Hidden until it is chosen under "Columns". */
  readonly optional?: boolean;
}

export const FEATURES = tableFeatures({
  columnOrderingFeature,
  columnSizingFeature,
  columnVisibilityFeature,
  rowSelectionFeature,
  rowSortingFeature,
  columnMeta: {} as ColumnLook,
});

/** In pixels. */
export const WIDTHS = { minSize: 64, maxSize: 1200 };

export type Column<R extends Row> = ColumnDef<typeof FEATURES, R> & {
  readonly id: string;
  readonly header: string;
  /** In place of `cell`, which has TanStack build a dozen closures for each cell that only a full collection frees. */
  draw(row: R): ReactNode;
};

/** Its id, which stands in the address, is its header in lower case. It sorts if the server has a sort key of that name. */
export function column<R extends Row>(header: string, draw: (row: R) => ReactNode, meta: ColumnLook = {}): Column<R> {
  return { id: header.toLowerCase().replaceAll(" ", "-"), header, draw, meta };
}
