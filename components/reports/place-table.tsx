import { formatCount } from "../../flow/wording.ts";
import type { ContentLocation, Preview } from "../../gate-worker/compliance/index.ts";
import { Badge } from "../ui/badge.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { Link } from "../ui/link.tsx";
import { Table, Td, Th } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

const WIDE = "max-md:hidden";

function Fate({ kept }: Pick<ContentLocation, "kept">) {
  if (!kept) return <Badge tone="danger">To erase</Badge>;
  return (
    <>
      <Badge tone="warning">Kept</Badge>{" "}
      <EventLink index={kept.by}>{kept.why === "hold" ? "legal hold" : "in force"}</EventLink>
    </>
  );
}

export function PlaceTable({ places }: Pick<Preview, "places">) {
  const head = (
    <>
      <Th>Where</Th>
      <Th className={WIDE}>System</Th>
      <Th className={WIDE}>Time</Th>
      <Th numeric>Matches</Th>
      <Th numeric>Derived</Th>
      <Th>Outcome</Th>
    </>
  );
  return (
    <div className="max-h-[28rem] overflow-y-auto rounded-md border">
      <Table label="What was found" head={head}>
        {places.map(({ what, event, time, system, run, matches, derived, kept }) => (
          <tr key={`${event} ${what} ${kept?.by}`}>
            <Td>
              {run ? (
                <Link href={`/runs/${run}?at=${event}`}>A run, from event {event}</Link>
              ) : (
                <EventLink index={event}>
                  <Untrusted>{what}</Untrusted>
                </EventLink>
              )}
            </Td>
            <Td className={WIDE}>{system ?? "None"}</Td>
            <Td className={WIDE}>
              <Time value={time} />
            </Td>
            <Td numeric>{formatCount(matches)}</Td>
            <Td numeric>{formatCount(derived)}</Td>
            <Td>
              <Fate kept={kept} />
            </Td>
          </tr>
        ))}
      </Table>
    </div>
  );
}
