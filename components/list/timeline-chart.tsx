"use client";

import clsx from "clsx";
import { type KeyboardEvent, type PointerEvent, useState } from "react";
import { counted, formatCount } from "../../flow/wording.ts";
import type { Bucket, Timeline } from "../../gate-worker/audit/index.ts";
import { useTimeZone } from "../time/time-zone.tsx";
import { formatEdge, formatEnds, perBucket } from "./timeline-wording.ts";

/** The series that stand out from the rest of a bar, and how they are named. */
const NOTABLE: Readonly<Record<string, { name: string; fill: string }>> = {
  block: { name: "of them blocks", fill: "bg-chart-danger" },
  critical: { name: "critical", fill: "bg-chart-danger" },
  signed: { name: "signed", fill: "bg-accent" },
};

const countOf = ({ count }: Bucket) => count;

interface TimelineChartProps {
  timeline: Timeline;
  noun: string;
  tall?: boolean;
  onPeriod(from: string, until: string): void;
}

export function TimelineChart({ timeline, noun, tall, onPeriod }: TimelineChartProps) {
  const { buckets, series, unit } = timeline;
  const zone = useTimeZone();
  const [cursor, setCursor] = useState<number>();
  const [anchor, setAnchor] = useState<number>();
  const low = Math.min(cursor ?? 0, anchor ?? cursor ?? 0);
  const high = Math.max(cursor ?? -1, anchor ?? -1);
  const chosen = buckets.slice(low, high + 1);
  const highest = Math.max(1, ...buckets.map(countOf));
  const notable = series.find((name) => name in NOTABLE);
  const look = notable === undefined ? undefined : NOTABLE[notable];
  const notableIn = (bucket: Bucket) => (notable === undefined ? 0 : (bucket.counts[notable] ?? 0));
  const [start, end] = formatEnds(buckets, unit, zone);
  const within = (place: number) => Math.max(0, Math.min(buckets.length - 1, place));

  const sum = (count: (bucket: Bucket) => number) => chosen.reduce((sofar, bucket) => sofar + count(bucket), 0);
  const total = counted(sum(countOf), noun);
  const part = look ? `, ${formatCount(sum(notableIn))} ${look.name}` : "";
  const readout = chosen.length > 0 ? `${formatEnds(chosen, unit, zone).join(" to ")}: ${total}${part}` : undefined;

  function placeOf({ clientX, currentTarget }: PointerEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return within(Math.floor(((clientX - left) / width) * buckets.length));
  }
  function reset() {
    setCursor(undefined);
    setAnchor(undefined);
  }
  function apply() {
    const [first, last] = [chosen[0], chosen.at(-1)];
    if (first && last) onPeriod(formatEdge(first.from, unit, zone), formatEdge(last.until, unit, zone));
    reset();
  }
  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Enter") apply();
    else if (step === undefined) return;
    else {
      setAnchor(event.shiftKey ? (anchor ?? cursor) : undefined);
      setCursor(within(cursor === undefined ? buckets.length : cursor + step));
    }
    event.preventDefault();
  }

  return (
    <div className="select-none text-muted text-xs">
      <div className="mb-1.5 flex justify-between gap-4 whitespace-nowrap">
        <span className={clsx("truncate", readout && "text-ink")}>{readout ?? "Drag to filter"}</span>
        <span className={clsx("flex items-center gap-1.5", readout && "max-sm:hidden")}>
          {look && (
            <span className="mr-2 flex items-center gap-1.5">
              <span className={clsx("size-2 rounded-xs", look.fill)} />
              {notable}
            </span>
          )}
          up to {formatCount(highest)} {perBucket(timeline)}
        </span>
      </div>
      <div
        role="slider"
        tabIndex={0}
        aria-label="Timeline. Arrow keys move, Shift extends, Enter filters"
        aria-valuemin={0}
        aria-valuemax={buckets.length - 1}
        aria-valuenow={cursor ?? 0}
        aria-valuetext={readout}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setAnchor(placeOf(event));
          setCursor(placeOf(event));
        }}
        onPointerMove={(event) => setCursor(placeOf(event))}
        onPointerUp={apply}
        onPointerLeave={reset}
        onBlur={reset}
        onKeyDown={onKeyDown}
        className={clsx("flex cursor-crosshair touch-pan-y border-line-strong border-b", tall ? "h-36" : "h-14")}
      >
        {buckets.map((bucket, place) => (
          <div
            key={bucket.from}
            className={clsx(
              "flex min-w-0 flex-1 items-end justify-center",
              low <= place && place <= high && "bg-accent-soft",
            )}
          >
            {bucket.count > 0 && (
              <div
                className="flex min-h-0.5 w-4/5 max-w-10 flex-col justify-end overflow-hidden rounded-t-xs bg-chart"
                style={{ height: `${(100 * bucket.count) / highest}%` }}
              >
                {notableIn(bucket) > 0 && (
                  <div
                    className={clsx("min-h-0.5", look?.fill)}
                    style={{ height: `${(100 * notableIn(bucket)) / bucket.count}%` }}
                  />
                )}
              </div>
            )}
          </div>
        ))}
      </div>
      <div className="mt-1 flex justify-between gap-3">
        <span>{start}</span>
        <span className="truncate">{zone}</span>
        <span>{end}</span>
      </div>
    </div>
  );
}
