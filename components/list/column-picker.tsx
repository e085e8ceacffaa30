"use client";

import { Checkbox } from "../ui/field.tsx";
import { Columns3 } from "../ui/icons.tsx";
import { Menu } from "../ui/menu.tsx";
import { useAddress } from "./address.tsx";

type Columns = readonly {
  readonly id: string;
  readonly header: string;
  readonly meta?: { readonly optional?: boolean };
}[];

export function useShownColumns(columns: Columns): string[] {
  const asked = useAddress().parameters.get("columns")?.split(" ");
  return columns.filter(({ id, meta }) => (asked ? asked.includes(id) : !meta?.optional)).map(({ id }) => id);
}

export function ColumnPicker({ columns }: { columns: Columns }) {
  const { note } = useAddress();
  const shown = useShownColumns(columns);
  const toggled = (id: string) => (shown.includes(id) ? shown.filter((other) => other !== id) : [...shown, id]);
  return (
    <Menu
      label={
        <>
          <Columns3 /> <span className="sr-only">Columns</span>
        </>
      }
    >
      <div>
        {columns.map(({ id, header }) => (
          <Checkbox
            key={id}
            label={header}
            checked={shown.includes(id)}
            onChange={() => note({ columns: toggled(id).join(" ") })}
          />
        ))}
      </div>
    </Menu>
  );
}
