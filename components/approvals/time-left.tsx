"use client";

import { useEffect, useState } from "react";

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
      {left > 0 ? `${spanOf(left)} left` : "No time left"}
    </span>
  );
}

/** Rounded down, so that nobody is promised time that there is not. */
function spanOf(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours > 0) return `${hours} h ${minutes % 60} min`;
  return minutes > 0 ? `${minutes} min` : "Under a minute";
}
