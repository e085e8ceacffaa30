"use client";

import { useEffect, useState } from "react";
import { formatDuration } from "../ui/wording.ts";

const TICK_MS = 5000;
const URGENT_MS = 30 * 60_000;

/** Counted from the server's time, since that is the clock by which a request expires. */
export function TimeLeft({ until, now }: { until: string; now: string }) {
  const [elapsed, setElapsed] = useState({ since: now, ms: 0 });
  useEffect(() => {
    const start = Date.now();
    const timer = setInterval(() => setElapsed({ since: now, ms: Date.now() - start }), TICK_MS);
    return () => clearInterval(timer);
  }, [now]);
  const left = Date.parse(until) - Date.parse(now) - (elapsed.since === now ? elapsed.ms : 0);
  return (
    <span className={left < URGENT_MS ? "whitespace-nowrap font-medium text-danger" : "whitespace-nowrap"}>
      {left > 0 ? `${formatDuration(roundedDown(left))} left` : "No time left"}
    </span>
  );
}

/** To the unit that it is shown in, so that nobody is promised time that there is not. */
function roundedDown(milliseconds: number): number {
  const unit = [86_400_000, 3_600_000, 60_000].find((length) => milliseconds >= 2 * length) ?? 1000;
  return milliseconds - (milliseconds % unit);
}
