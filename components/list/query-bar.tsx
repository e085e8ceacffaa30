"use client";

import clsx from "clsx";
import { type KeyboardEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { CONTROL } from "../ui/field.tsx";
import { Search, X } from "../ui/icons.tsx";
import { useAddress } from "./address.tsx";
import type { List } from "./list.ts";
import { useShortcuts } from "./shortcuts.ts";
import { type Suggestion, suggest } from "./suggest.ts";

export function QueryBar({ list, example }: { list: List; example: string }) {
  const { ask } = useAddress();
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState({ of: list.query, text: list.query });
  const [caret, setCaret] = useState<number>();
  const [active, setActive] = useState(-1);
  // A facet, the timeline or the back button changed the query. What is being typed after it stays.
  if (draft.of !== list.query) setDraft({ of: list.query, text: caret === undefined ? list.query : draft.text });
  const suggestions = caret === undefined ? [] : suggest(draft.text, caret, list.completions);
  useShortcuts({ "/": () => input.current?.focus() });

  function edit(text: string, suggestAt: number | undefined) {
    setDraft({ of: list.query, text });
    setCaret(suggestAt);
    setActive(-1);
  }

  function take({ text, caret, isWhole }: Suggestion) {
    flushSync(() => edit(text, caret));
    input.current?.setSelectionRange(caret, caret);
    if (isWhole) ask(text);
  }

  function run(text: string) {
    edit(text, undefined);
    ask(text);
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    const chosen = suggestions[active];
    if (event.key === "ArrowDown" && caret === undefined) setCaret(event.currentTarget.selectionStart ?? 0);
    else if (event.key === "ArrowDown") setActive((active + 1) % Math.max(suggestions.length, 1));
    else if (event.key === "ArrowUp") setActive((active <= 0 ? suggestions.length : active) - 1);
    else if (event.key === "Escape") edit(draft.text, undefined);
    else if (chosen && (event.key === "Enter" || event.key === "Tab")) take(chosen);
    else if (event.key === "Enter") run(draft.text);
    else return;
    event.preventDefault();
  }

  return (
    <search className="relative min-w-0 grow basis-96">
      <Search className="pointer-events-none absolute top-1/2 left-2.5 size-4 -translate-y-1/2 text-muted" />
      <input
        ref={input}
        role="combobox"
        aria-label="Query"
        aria-autocomplete="list"
        aria-expanded={suggestions.length > 0}
        aria-controls={id}
        aria-activedescendant={suggestions[active] && `${id}-${active}`}
        aria-invalid={list.refusal !== undefined}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        enterKeyHint="search"
        placeholder={`Filter, such as ${example}`}
        value={draft.text}
        onChange={({ target }) => edit(target.value, target.selectionStart ?? 0)}
        onClick={({ currentTarget }) => edit(draft.text, currentTarget.selectionStart ?? 0)}
        onBlur={() => setCaret(undefined)}
        onKeyDown={onKeyDown}
        className={clsx(CONTROL, "h-9 w-full px-8 aria-invalid:border-danger lg:h-8")}
      />
      {draft.text && (
        <button
          type="button"
          aria-label="Clear the query"
          onClick={() => run("")}
          className="absolute inset-y-0 right-0 rounded-md px-2 text-muted hover:text-ink"
        >
          <X className="size-4" />
        </button>
      )}
      <div
        hidden={suggestions.length === 0}
        className="absolute z-30 mt-1 w-full max-w-lg rounded-lg border bg-surface shadow-lg"
      >
        <div id={id} role="listbox" aria-label="Completions" className="p-1">
          {suggestions.map((suggestion, place) => (
            <div
              key={suggestion.text}
              id={`${id}-${place}`}
              role="option"
              tabIndex={-1}
              aria-selected={place === active}
              onMouseDown={(event) => {
                // The input keeps the focus.
                event.preventDefault();
                take(suggestion);
              }}
              className="flex cursor-pointer justify-between gap-4 rounded px-2 py-1 text-[13px] hover:bg-sunken aria-selected:bg-accent-soft"
            >
              <bdi className="truncate">{suggestion.shown}</bdi> <span className="text-muted">{suggestion.hint}</span>
            </div>
          ))}
        </div>
        <p className="border-t px-3 py-1.5 text-muted text-xs">
          <code>-field:x</code> excludes. <code>field:x,y</code> takes either. Enter runs the query.
        </p>
      </div>
    </search>
  );
}
