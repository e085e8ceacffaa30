"use client";

import clsx from "clsx";
import { type MouseEvent, useState } from "react";
import type { Row } from "../../gate-worker/audit/index.ts";
import { ArrowUpRight } from "../ui/icons.tsx";
import { Link } from "../ui/link.tsx";
import { Td } from "../ui/table.tsx";
import type { Column } from "./columns.ts";
import type { ListTable } from "./list-table.ts";
import { type Draft, FIXED_WIDTH, TableHead, widthStyle } from "./table-head.tsx";

interface RowTableProps<R extends Row> {
  label: string;
  table: ListTable<R>;
  chosen: R | undefined;
  onChoose(row: R): void;
  hrefOf(row: R): string;
}

/** The server sorts, filters and pages. On a phone each row wraps into a few lines, and the headers go. */
export function RowTable<R extends Row>({ label, table, chosen, onChoose, hrefOf }: RowTableProps<R>) {
  const [draft, setDraft] = useState<Draft>();
  const widths = { ...table.state.columnSizing, ...draft };
  const cells = table.getVisibleLeafColumns().map(({ columnDef }) => {
    const { id, draw, meta: { wide, numeric } = {} } = columnDef as Column<R>;
    const byContent = wide ? "w-full md:min-w-56" : "md:whitespace-nowrap";
    const byWidth = [FIXED_WIDTH, "md:wrap-anywhere md:*:max-w-full!", wide && "max-md:w-full"];
    const className = clsx("max-md:p-0! max-md:empty:hidden", widths[id] ? byWidth : byContent);
    return { id, draw, look: { numeric, className, style: widthStyle(widths[id]) } };
  });

  function chooseUnlessLink({ target }: MouseEvent, row: R) {
    const isSelectingText = window.getSelection()?.isCollapsed === false;
    if (!isSelectingText && !(target as Element).closest("a, button, label")) onChoose(row);
  }

  return (
    <div className="relative overflow-x-auto">
      <table aria-label={label} className="w-full text-[13px] max-md:block">
        <TableHead table={table} draft={draft} onDraft={setDraft} />
        <tbody className="max-md:block">
          {table.getRowModel().rows.map((row) => (
            <tr
              key={row.id}
              id={`row-${row.id}`}
              aria-current={row.original === chosen || undefined}
              onClick={(event) => chooseUnlessLink(event, row.original)}
              className="relative cursor-pointer scroll-my-16 flex-wrap items-baseline gap-x-3 gap-y-1 border-t hover:bg-canvas has-checked:bg-sunken aria-[current]:bg-accent-soft! max-md:flex max-md:py-2.5 max-md:pr-10 max-md:pl-11 max-md:first:border-t-0"
            >
              <td className="p-0 align-top max-md:absolute max-md:top-0 max-md:left-0 print:hidden">
                <label className="block py-2.5 pl-4 max-md:p-3 max-md:pl-4">
                  <input
                    type="checkbox"
                    aria-label={`Select ${row.id}`}
                    checked={row.getIsSelected()}
                    onChange={row.getToggleSelectedHandler()}
                    className="block size-4"
                  />
                </label>
              </td>
              {cells.map(({ id, draw, look }) => (
                <Td key={id} {...look}>
                  {draw(row.original)}
                </Td>
              ))}
              <td className="py-1.5 pr-2 align-top max-md:absolute max-md:top-0.5 max-md:right-0">
                <Link
                  href={hrefOf(row.original)}
                  aria-label={`Open ${row.id}`}
                  title="Open its page"
                  className="ml-auto grid size-6 place-items-center rounded text-muted hover:bg-accent-soft hover:text-accent"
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
