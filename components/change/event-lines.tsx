import type { EventRow } from "../../gate-worker/audit/index.ts";
import { Link } from "../ui/link.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

/** A few events, each in its sentence. */
export function EventLines({ rows }: { rows: readonly EventRow[] }) {
  return (
    <ul className="divide-y text-[13px]">
      {rows.map((row) => (
        <li key={row.index} className="flex flex-wrap items-baseline gap-x-3 gap-y-0.5 px-4 py-2">
          <Link href={`/events/${row.index}`} className="link min-w-0 grow basis-56">
            <Untrusted>{row.summary}</Untrusted>
          </Link>
          <span className="text-muted">
            <Time value={row.time} />
          </span>
        </li>
      ))}
    </ul>
  );
}
