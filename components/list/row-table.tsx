"use client";

import { useTable } from "@tanstack/react-table";
import clsx from "clsx";
import type { MouseEvent } from "react";
import type { Row } from "../../gate-worker/audit/index.ts";
import { ArrowUpRight } from "../ui/icons.tsx";
import { Link } from "../ui/link.tsx";
import { Td, Th } from "../ui/table.tsx";
import { type Column, FEATURES } from "./columns.ts";

interface RowTableProps<R extends Row> {
  label: string;
  rows: readonly R[];
  columns: readonly Column<R>[];
  shown: readonly string[];
  chosen: R | undefined;
  onChoose(row: R): void;
  hrefOf(row: R): string;
}

/** The server sorts, filters and pages. On a phone each row wraps into a few lines, and the headers go. */
export function RowTable<R extends Row>({ label, rows, columns, shown, chosen, onChoose, hrefOf }: RowTableProps<R>) {
  const table = useTable({
    features: FEATURES,
    columns,
    data: rows,
    getRowId: ({ index }) => String(index),
    state: { columnVisibility: Object.fromEntries(columns.map(({ id }) => [id, shown.includes(id)])) },
  });
  const visible = table.getVisibleLeafColumns().map(({ columnDef }) => columnDef as Column<R>);

  function chooseUnlessLink({ target }: MouseEvent, row: R) {
    const isSelectingText = window.getSelection()?.isCollapsed === false;
    if (!isSelectingText && !(target as Element).closest("a, button")) onChoose(row);
  }

  return (
    <div className="relative overflow-x-auto">
      <table aria-label={label} className="w-full text-[13px] max-md:block">
        <thead className="max-md:hidden">
          <tr>
            {table.getFlatHeaders().map((header) => (
              <Th key={header.id} numeric={header.column.columnDef.meta?.numeric}>
                <table.FlexRender header={header} />
              </Th>
            ))}
            <Th>
              <span className="sr-only">Page</span>
            </Th>
          </tr>
        </thead>
        <tbody className="max-md:block">
          {table.getRowModel().rows.map((row) => (
            <tr
              key={row.id}
              id={`row-${row.id}`}
              aria-current={row.original === chosen || undefined}
              onClick={(event) => chooseUnlessLink(event, row.original)}
              className="relative cursor-pointer scroll-my-16 flex-wrap items-baseline gap-x-3 gap-y-1 border-t hover:bg-canvas aria-[current]:bg-accent-soft max-md:flex max-md:py-2.5 max-md:pr-10 max-md:pl-4 max-md:first:border-t-0"
            >
              {visible.map(({ id, draw, meta: { wide, numeric } = {} }) => (
                <Td
                  key={id}
                  numeric={numeric}
                  className={clsx(
                    "max-md:p-0! max-md:empty:hidden",
                    wide ? "w-full md:min-w-56" : "md:whitespace-nowrap",
                  )}
                >
                  {draw(row.original)}
                </Td>
              ))}
              <td className="py-1.5 pr-2 align-top max-md:absolute max-md:top-0.5 max-md:right-0">
                <Link
                  href={hrefOf(row.original)}
                  aria-label={`Open ${row.id}`}
                  title="Open its page"
                  className="grid size-6 place-items-center rounded text-muted hover:bg-accent-soft hover:text-accent"
                >
                  <ArrowUpRight className="size-4" />
                </Link>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
