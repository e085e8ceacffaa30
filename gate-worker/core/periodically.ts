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

/** The same for a long job, which is told to stop and not waited out. */
export function abortably(
  name: string,
  pauseMs: number,
  logger: Logger,
  job: (signal: AbortSignal) => Promise<unknown>,
): Stop {
  const stopping = new AbortController();
  const { signal } = stopping;
  const stop = periodically(name, pauseMs, logger, () =>
    job(signal).catch((error) => (signal.aborted ? undefined : Promise.reject(error))),
  );
  return () => {
    stopping.abort();
    return stop();
  };
}
