"use client";

import { useRouter } from "next/navigation";
import { withPeriod } from "../../gate-worker/audit/browser.ts";
import type { Timeline } from "../../gate-worker/audit/index.ts";
import { listHref } from "../list/list.ts";
import { TimelineChart } from "../list/timeline-chart.tsx";
import { useInZone } from "../time/time-zone.tsx";

export function VerdictChart({ timeline }: { timeline: Timeline }) {
  const router = useRouter();
  const inZone = useInZone();
  return (
    <TimelineChart
      tall
      timeline={timeline}
      noun="call"
      onPeriod={(from, until) => router.push(inZone(listHref("/calls", withPeriod("", from, until))))}
    />
  );
}
