import clsx from "clsx";
import type { ArgumentRow } from "../../gate-worker/audit/index.ts";
import { ShownBriefly } from "../content/shown-value.tsx";
import { Badge } from "../ui/badge.tsx";
import { LabelChange } from "../ui/label-badge.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

/** Names may be hidden, so an argument's place is its only sure key. */
export const numbered = <Item,>(items: readonly Item[]) => items.map((item, place) => ({ place, ...item }));

export const ArgumentName = ({ name }: { name: string | null }) => <Untrusted>{name ?? "(undeclared)"}</Untrusted>;

export function ArgumentBadges({ argument }: { argument: Pick<ArgumentRow, "label" | "declassified" | "critical"> }) {
  return (
    <span className="inline-flex flex-wrap items-center gap-1">
      {argument.critical && <Badge title="Untrusted data never reaches a critical argument">critical</Badge>}
      <LabelChange from={argument.label} to={argument.declassified ?? argument.label} />
    </span>
  );
}

/** On one or two lines of a table. The one that failed is marked. */
export function ArgumentsBriefly({ of }: { of: readonly ArgumentRow[] }) {
  return (
    <span className="line-clamp-3">
      {numbered(of).map(({ place, name, value, failed }) => (
        <span key={place} className="mr-3 inline-block max-w-full">
          <span
            className={clsx(failed ? "font-medium text-danger underline decoration-dotted" : "text-muted")}
            title={failed ? `Failed: ${failed}` : undefined}
          >
            <ArgumentName name={name} />
          </span>
          &nbsp;
          <ShownBriefly value={value} length={40} />{" "}
        </span>
      ))}
    </span>
  );
}
