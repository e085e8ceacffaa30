"use client";

import type { Row } from "../../gate-worker/audit/index.ts";
import { Button } from "../ui/button.tsx";
import { Checkbox } from "../ui/field.tsx";
import { ChevronDown, ChevronUp, Columns3 } from "../ui/icons.tsx";
import { Menu } from "../ui/menu.tsx";
import { useAddress } from "./address.tsx";
import { type ListTable, moveColumn } from "./list-table.ts";

const MOVES = [
  { step: -1, way: "left", Icon: ChevronUp },
  { step: 1, way: "right", Icon: ChevronDown },
];

export function ColumnPicker<R extends Row>({ table }: { table: ListTable<R> }) {
  const { note } = useAddress();
  const columns = table.getAllLeafColumns();
  const isOneLeft = table.getVisibleLeafColumns().length === 1;
  return (
    <Menu
      label={
        <>
          <Columns3 /> <span className="sr-only">Columns</span>
        </>
      }
    >
      <div>
        {columns.map((column, place) => (
          <div key={column.id} className="flex items-center">
            <Checkbox
              label={String(column.columnDef.header)}
              checked={column.getIsVisible()}
              disabled={isOneLeft && column.getIsVisible()}
              onChange={column.getToggleVisibilityHandler()}
              className="grow"
            />
            {MOVES.map(({ step, way, Icon }) => {
              const neighbour = columns[place + step];
              return (
                <Button
                  key={way}
                  variant="quiet"
                  size="small"
                  aria-label={`Move ${column.columnDef.header} ${way}`}
                  // Not `disabled`, which would drop the focus when a column reaches an end.
                  aria-disabled={!neighbour}
                  onClick={() => neighbour && moveColumn(table, column.id, neighbour.id)}
                  className="aria-disabled:opacity-30"
                >
                  <Icon />
                </Button>
              );
            })}
          </div>
        ))}
      </div>
      <p className="text-muted text-xs">Drag a header to move its column, or the header's edge to resize it.</p>
      <Button size="small" className="self-start" onClick={() => note({ columns: null, order: null, widths: null })}>
        Reset columns
      </Button>
    </Menu>
  );
}
