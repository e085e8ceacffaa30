import type { EventRow } from "../../gate-worker/audit/index.ts";
import { Card } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { EventSummary } from "./event-summary.tsx";

/** A plan can be cited by thousands of events, which its run's page shows better. */
const MOST_SHOWN = 100;

export function Related({ rows }: { rows: readonly EventRow[] }) {
  if (rows.length === 0) return null;
  return (
    <Card
      flush
      title="Related events"
      description={rows.length > MOST_SHOWN && `The first ${MOST_SHOWN} of ${rows.length}.`}
    >
      <ul className="divide-y text-[13px]">
        {rows.slice(0, MOST_SHOWN).map((row) => (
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
