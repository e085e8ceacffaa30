import type { ReactNode } from "react";
import type { EventRow } from "../../gate-worker/queries/rows.ts";
import { Link } from "../ui/link.tsx";
import { PrincipalLink } from "../ui/principal-link.tsx";
import { Time } from "../ui/time.tsx";

/** A few events, each in its sentence. */
export function EventLines({ rows, after }: { rows: readonly EventRow[]; after?: (row: EventRow) => ReactNode }) {
  return (
    <ul className="divide-y text-[13px]">
      {rows.map((row) => (
        <li key={row.index} className="flex flex-wrap items-baseline gap-x-3 gap-y-0.5 px-4 py-2">
          <Link href={`/events/${row.index}`} className="link min-w-0 grow basis-56">
            {row.summary}
          </Link>
          <PrincipalLink {...row.actor} />
          <span className="text-muted">
            <Time value={row.time} />
          </span>
          {after?.(row)}
        </li>
      ))}
    </ul>
  );
}
