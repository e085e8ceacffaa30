"use client";

import clsx from "clsx";
import { useState } from "react";
import { formatCount } from "../../flow/wording.ts";
import { toggleTerm } from "../../gate-worker/audit/browser.ts";
import type { Facet } from "../../gate-worker/audit/index.ts";
import { Check, ChevronRight, Minus } from "../ui/icons.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { useAddress } from "./address.tsx";

/** Values shown before "more" is pressed. One that the query names is always shown. */
const FIRST_VALUES = 6;

function FacetValue({ query, field, value }: { query: string; field: string; value: Facet["values"][number] }) {
  const { ask } = useAddress();
  const toggle = (negated: boolean) => ask(toggleTerm(query, field, value.value, negated));
  const isExcluded = value.state === "excluded";
  return (
    <li className="group relative flex rounded hover:bg-sunken">
      <button
        type="button"
        aria-pressed={value.state !== null}
        title={value.label}
        onClick={() => toggle(isExcluded)}
        className="flex h-8 min-w-0 grow items-center gap-2 rounded px-1.5 text-left xl:h-6"
      >
        <span
          className={clsx(
            "grid size-3.5 shrink-0 place-items-center rounded-sm text-on-accent",
            value.state ? "bg-accent" : "border border-line-strong bg-surface",
          )}
        >
          {value.state === "included" && <Check className="size-3" strokeWidth={3} />}
          {isExcluded && <Minus label="Not" className="size-3" strokeWidth={3} />}
        </span>
        <Untrusted className={clsx("grow truncate", isExcluded && "line-through")}>{value.label}</Untrusted>{" "}
        <span className="text-muted text-xs">{formatCount(value.count)}</span>
      </button>
      {!isExcluded && (
        <button
          type="button"
          aria-label={`Exclude ${value.label}`}
          title="Exclude"
          onClick={() => toggle(true)}
          className="absolute inset-y-0 right-12 grid w-6 place-items-center rounded bg-line opacity-0 focus-visible:opacity-100 group-hover:opacity-100 pointer-coarse:hidden"
        >
          <Minus className="size-3.5" />
        </button>
      )}
    </li>
  );
}

function FacetGroup({ query, facet }: { query: string; facet: Facet }) {
  const [isWhole, setWhole] = useState(false);
  const shown = facet.values.filter(({ state }, place) => isWhole || state || place < FIRST_VALUES);
  const folded = facet.values.length - shown.length;
  return (
    <fieldset className="min-w-0">
      <legend className="px-1.5 pb-1 font-medium text-muted text-xs">{facet.title}</legend>
      <ul>
        {shown.map((value) => (
          <FacetValue key={value.value} query={query} field={facet.field} value={value} />
        ))}
      </ul>
      {folded > 0 ? (
        <button type="button" onClick={() => setWhole(true)} className="h-6 rounded px-1.5 text-accent text-xs">
          {formatCount(folded + facet.more)} more
        </button>
      ) : (
        facet.more > 0 && (
          <p className="px-1.5 text-muted text-xs">
            {formatCount(facet.more)} more: type <code>{facet.field}:</code>
          </p>
        )
      )}
    </fieldset>
  );
}

/** A column beside the table on a wide screen, and folded above it on a narrow one. */
export function Facets({ query, facets }: { query: string; facets: readonly Facet[] }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <aside aria-label="Filters" className="shrink-0 text-[13px] xl:w-48 print:hidden">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex items-center gap-1 rounded py-1 font-medium text-muted xl:hidden"
      >
        <ChevronRight className={clsx("size-4", isOpen && "rotate-90")} />
        Filters
      </button>
      <div
        className={clsx(
          "gap-4 max-xl:mt-2 sm:grid-cols-3 xl:-ml-1.5 xl:grid xl:grid-cols-1",
          isOpen ? "grid" : "hidden",
        )}
      >
        {facets.map((facet) => facet.values.length > 0 && <FacetGroup key={facet.field} query={query} facet={facet} />)}
      </div>
    </aside>
  );
}
