import { Fragment } from "react";
import { formatCount } from "../../flow/wording.ts";
import type { AnchorEvent } from "../../gate-worker/integrity/index.ts";
import { Check, X } from "../ui/icons.tsx";
import { Link } from "../ui/link.tsx";
import { Table, Td, Th } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

/** A lane for each anchor, with a mark for each answer, so that a gap or an outage shows at a glance. */
export function Lanes({ events, until }: { events: readonly AnchorEvent[]; until: number }) {
  const from = Date.parse(events.at(-1)?.time ?? "");
  const names = [...new Set(events.map(({ body }) => body.anchor))].sort();
  const place = (time: string) => `${(100 * (Date.parse(time) - from)) / Math.max(1, until - from)}%`;
  return (
    // The table below says the same in words.
    <div aria-hidden className="grid grid-cols-[fit-content(30%)_1fr] items-center gap-x-5 gap-y-1.5 p-4 pr-6 text-xs">
      {names.map((name) => (
        <Fragment key={name}>
          <span className="truncate text-muted">{name}</span>
          <div className="relative h-4">
            <div className="absolute inset-x-0 top-1/2 border-t" />
            {events
              .filter(({ body }) => body.anchor === name)
              .map(({ index, type, time }) => (
                <span key={index} className="-translate-1/2 absolute top-1/2" style={{ left: place(time) }}>
                  {type === "anchor.failed" ? (
                    <X className="size-3.5 text-danger" strokeWidth={3} />
                  ) : (
                    <span className="block size-2 rounded-full bg-chart" />
                  )}
                </span>
              ))}
          </div>
        </Fragment>
      ))}
      <div className="col-start-2 flex flex-wrap justify-between gap-x-3 text-muted">
        <Time value={from} />
        <Time value={until} />
      </div>
    </div>
  );
}

/** The anchors of one checkpoint share a row. Each failure has its own. */
function rowsOf(events: readonly AnchorEvent[]): [AnchorEvent, ...AnchorEvent[]][] {
  const rows = new Map<string, [AnchorEvent, ...AnchorEvent[]]>();
  for (const event of events) {
    const key = event.type === "anchor.recorded" ? event.body.root : String(event.index);
    rows.set(key, [event, ...(rows.get(key) ?? [])]);
  }
  return [...rows.values()];
}

export function CheckpointTable({ events }: { events: readonly AnchorEvent[] }) {
  return (
    <Table
      label="Checkpoints"
      head={
        <>
          <Th>Time</Th>
          <Th numeric>Events</Th>
          <Th className="max-sm:hidden">Root</Th>
          <Th className="w-full">Vouched for by</Th>
        </>
      }
    >
      {rowsOf(events).map(([first, ...others]) => (
        <tr key={first.index}>
          <Td>
            <Time value={first.time} />
          </Td>
          <Td numeric>{first.type === "anchor.recorded" && formatCount(first.body.size)}</Td>
          <Td className="whitespace-nowrap text-muted max-sm:hidden">
            {first.type === "anchor.recorded" && <code title={first.body.root}>{first.body.root.slice(0, 10)}…</code>}
          </Td>
          <Td className="min-w-32">
            {[first, ...others].map((event) => (
              <Answer key={event.index} event={event} />
            ))}
          </Td>
        </tr>
      ))}
    </Table>
  );
}

function Answer({ event }: { event: AnchorEvent }) {
  const failed = event.type === "anchor.failed";
  const Icon = failed ? X : Check;
  return (
    <span className="mr-4">
      <Link href={`/events/${event.index}`} className="link whitespace-nowrap">
        <Icon className={`mr-1 inline size-3.5 ${failed ? "text-danger" : "text-ok"}`} />
        {event.body.anchor}
      </Link>{" "}
      {failed && <Untrusted>{`failed. ${event.body.detail}`}</Untrusted>}
    </span>
  );
}
