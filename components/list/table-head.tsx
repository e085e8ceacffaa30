"use client";

import type { Column as TableColumn } from "@tanstack/react-table";
import clsx from "clsx";
import { type CSSProperties, type DragEvent, useState } from "react";
import type { Row } from "../../gate-worker/audit/index.ts";
import { ChevronDown, ChevronsUpDown, ChevronUp } from "../ui/icons.tsx";
import { Th } from "../ui/table.tsx";
import type { FEATURES } from "./columns.ts";
import { type ListTable, moveColumn } from "./list-table.ts";
import { ResizeHandle } from "./resize-handle.tsx";

/** A width while it is being changed. Only the last one goes into the address. */
export type Draft = Readonly<Record<string, number>> | undefined;

/** For each cell of a column that was given a width. A phone has no columns. */
export const FIXED_WIDTH = "md:w-(--width) md:min-w-(--width) md:max-w-(--width) md:overflow-hidden md:text-ellipsis";
export const widthStyle = (width: number | undefined) =>
  width ? ({ "--width": `${width}px` } as CSSProperties) : undefined;

const SORTED = { asc: ["ascending", ChevronUp], desc: ["descending", ChevronDown] } as const;

function SortButton<R extends Row>({ column }: { column: TableColumn<typeof FEATURES, R> }) {
  const sorted = column.getIsSorted();
  const Icon = sorted ? SORTED[sorted][1] : ChevronsUpDown;
  const startsDescending = ["time", "index"].includes(column.id);
  return (
    <button
      type="button"
      title="Sort all rows"
      onClick={() => column.toggleSorting(sorted ? sorted === "asc" : startsDescending)}
      className={clsx("-my-1 inline-flex items-center gap-1 py-1 hover:text-ink", sorted && "text-ink")}
    >
      {String(column.columnDef.header)}
      <Icon className={clsx("size-3", !sorted && "opacity-60 print:hidden")} />
    </button>
  );
}

interface TableHeadProps<R extends Row> {
  table: ListTable<R>;
  draft: Draft;
  onDraft(draft: Draft): void;
}

export function TableHead<R extends Row>({ table, draft, onDraft }: TableHeadProps<R>) {
  const [drag, setDrag] = useState<{ id: string; over?: string }>();
  const widths = { ...table.state.columnSizing, ...draft };
  const columns = table.getVisibleLeafColumns();
  const isSpareWidthLeft = columns.some(({ id, columnDef }) => columnDef.meta?.wide && widths[id]);

  function keepDraft() {
    if (draft) table.setColumnSizing(widths);
    onDraft(undefined);
  }
  const dragging = (id: string) => ({
    draggable: true,
    onDragStart({ dataTransfer }: DragEvent) {
      dataTransfer.setData("application/x-column", id);
      setDrag({ id });
    },
    onDragOver(event: DragEvent) {
      if (!drag) return;
      event.preventDefault();
      if (drag.over !== id) setDrag({ ...drag, over: id });
    },
    onDrop: () => drag && moveColumn(table, drag.id, id),
    onDragEnd: () => setDrag(undefined),
  });

  return (
    <thead className="group/head max-md:hidden">
      <tr>
        <th scope="col" className="w-8 pl-4 text-left print:hidden">
          <span className="sr-only">Selected</span>
          <input
            type="checkbox"
            aria-label="Select the rows of this page"
            checked={table.getIsAllPageRowsSelected()}
            onChange={table.getToggleAllPageRowsSelectedHandler()}
            ref={(box) => {
              if (box) box.indeterminate = table.getIsSomePageRowsSelected() && !table.getIsAllPageRowsSelected();
            }}
            className="block size-4"
          />
        </th>
        {columns.map((column) => {
          const { id, columnDef } = column;
          const name = String(columnDef.header);
          const sorted = column.getIsSorted();
          return (
            <Th
              key={id}
              numeric={columnDef.meta?.numeric}
              aria-label={name}
              aria-sort={sorted ? SORTED[sorted][0] : undefined}
              style={widthStyle(widths[id])}
              className={clsx("relative cursor-grab", widths[id] && FIXED_WIDTH, drag?.over === id && "bg-accent-soft")}
              {...dragging(id)}
            >
              {column.getCanSort() ? <SortButton column={column} /> : name}
              <ResizeHandle
                name={name}
                width={widths[id]}
                onResize={(width) => onDraft({ [id]: width })}
                onDone={keepDraft}
                onReset={() => column.resetSize()}
              />
            </Th>
          );
        })}
        <Th className={clsx(isSpareWidthLeft && "w-full")}>
          <span className="sr-only">Page</span>
        </Th>
      </tr>
    </thead>
  );
}
