import { performance } from "node:perf_hooks";

const SAMPLE_MS = 100;
/** Of the gate's thread. Above this, requests wait for each other. */
const BUSY_SHARE = 2 / 3;

/** Says after each sample whether this thread is busy, if it is or just was. Returns the way to stop. */
export function watchLoad(tell: (isBusy: boolean) => void): () => void {
  let last = performance.eventLoopUtilization();
  let wasBusy = false;
  const timer = setInterval(() => {
    const now = performance.eventLoopUtilization();
    const isBusy = performance.eventLoopUtilization(now, last).utilization > BUSY_SHARE;
    if (isBusy || wasBusy) tell(isBusy);
    [last, wasBusy] = [now, isBusy];
  }, SAMPLE_MS);
  return () => clearInterval(timer);
}
