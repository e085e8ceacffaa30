"use client";

import { formatTime, type Instant, type Precision } from "../time/format-time.ts";
import { useTimeZone } from "../time/time-zone.tsx";

function inEveryZone(value: Instant, chosen: string): string {
  const zones = new Set([chosen, "UTC", Intl.DateTimeFormat().resolvedOptions().timeZone]);
  return [...zones].map((zone) => `${formatTime(value, zone, "millisecond")} ${zone}`).join("\n");
}

/** In the viewer's chosen zone. Hovering adds UTC and the browser's own zone, which the server cannot know. */
export function Time({ value, precision, withZone }: { value: Instant; precision?: Precision; withZone?: boolean }) {
  const zone = useTimeZone();
  return (
    <time
      dateTime={new Date(value).toISOString()}
      onPointerEnter={({ currentTarget }) => currentTarget.setAttribute("title", inEveryZone(value, zone))}
      className="whitespace-nowrap"
    >
      {formatTime(value, zone, precision)}
      {withZone && ` ${zone}`}
    </time>
  );
}
