import type { Logger } from "pino";
import type { Stop } from "./feature.ts";

/** Runs a job again and again, with a pause after each run. A failure is logged, and the next run still comes. */
export function periodically(name: string, pauseMs: number, logger: Logger, job: () => Promise<unknown>): Stop {
  let stopped = false;
  let running: Promise<void> | undefined;
  const run = () => {
    running = job()
      .catch((error) => logger.error({ err: error }, `${name} failed`))
      .then(() => void (stopped || timer.refresh()));
  };
  const timer = setTimeout(run, pauseMs).unref();
  return async () => {
    stopped = true;
    clearTimeout(timer);
    await running;
  };
}
