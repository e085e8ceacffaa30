import type { EventRow } from "../../gate-worker/queries/rows.ts";
import { Card } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { EventSummary } from "./event-summary.tsx";

export function Related({ rows }: { rows: readonly EventRow[] }) {
  if (rows.length === 0) return null;
  return (
    <Card flush title="Related events">
      <ul className="divide-y text-[13px]">
        {rows.map((row) => (
          <li key={row.index} className="flex gap-3 px-4 py-2">
            <span className="min-w-10 shrink-0">
              <EventLink index={row.index}>{row.index}</EventLink>
            </span>
            <span className="min-w-0">
              <EventSummary row={row} />
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
