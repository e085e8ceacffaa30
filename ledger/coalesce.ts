/**
 * Runs `work` once at a time, for any number of callers. Those who come while it runs share the next run, so each gets
 * a result that is no older than its call, and a flood of calls costs no more than a steady two.
 */
export function coalesced<Result>(work: () => Promise<Result>): () => Promise<Result> {
  let running: Promise<Result> | undefined;
  let next: Promise<Result> | undefined;
  const start = (): Promise<Result> => {
    next = undefined;
    running = work().finally(() => {
      running = undefined;
    });
    return running;
  };
  return () => {
    if (running !== undefined) next ??= running.then(start, start);
    return next ?? start();
  };
}
