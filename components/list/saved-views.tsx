"use client";

import { usePathname } from "next/navigation";
import { type FormEvent, useEffect, useState } from "react";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/field.tsx";
import { X } from "../ui/icons.tsx";
import { useAddress } from "./address.tsx";

type Saved = readonly { readonly name: string; readonly query: string }[];

/** Kept in this browser alone: a saved query is a convenience, and no part of the record. */
export function SavedViews({ query }: { query: string }) {
  const { ask } = useAddress();
  const slot = `flowledger-views:${usePathname()}`;
  const [saved, setSaved] = useState<Saved>([]);
  useEffect(() => setSaved(JSON.parse(localStorage.getItem(slot) ?? "[]")), [slot]);

  const without = (name: string) => saved.filter((view) => view.name !== name);
  function keep(views: Saved) {
    localStorage.setItem(slot, JSON.stringify(views));
    setSaved(views);
  }
  function save(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const name = String(new FormData(event.currentTarget).get("name")).trim() || query;
    keep([...without(name), { name, query }]);
    event.currentTarget.reset();
  }

  return (
    <>
      {saved.map((view) => (
        <div key={view.name} className="-my-1 flex items-center justify-between gap-2">
          <button type="button" title={view.query} onClick={() => ask(view.query)} className="link truncate">
            {view.name}
          </button>
          <Button
            variant="quiet"
            size="small"
            aria-label={`Forget ${view.name}`}
            onClick={() => keep(without(view.name))}
          >
            <X />
          </Button>
        </div>
      ))}
      {query === "" ? (
        <p className="text-[13px] text-muted">
          Filter this list, then save the view here. To share one, send its address.
        </p>
      ) : (
        <form onSubmit={save} className="flex items-end gap-2">
          <TextField label="Save this view as" name="name" maxLength={60} className="grow" />
          <Button type="submit">Save</Button>
        </form>
      )}
    </>
  );
}
