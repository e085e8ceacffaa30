import type { Named, Row } from "../../gate-worker/audit/index.ts";
import { Name } from "../principals/names.tsx";
import { Description } from "../ui/description-list.tsx";
import { Link } from "../ui/link.tsx";
import { Time } from "../ui/time.tsx";

/** What every row has, for a `DescriptionList`. */
export function RowFacts({ row, person }: { row: Row; person?: Named | null | undefined }) {
  return (
    <>
      <Description term="When">
        <Time value={row.time} withZone />
      </Description>
      {row.system && <Description term="System">{row.system}</Description>}
      <Description term="Actor">
        <Name of={row.actor} />
      </Description>
      {person && (
        <Description term="Acting for">
          <Name of={person} />
        </Description>
      )}
      {row.run && (
        <Description term="Run">
          <Link href={`/runs/${row.run}?at=${row.index}`} className="link print:hidden">
            See it in its run
          </Link>
          <code className="not-print:hidden">{row.run}</code>
        </Description>
      )}
    </>
  );
}
