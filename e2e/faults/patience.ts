import { setTimeout } from "node:timers/promises";

/** Far longer than anything takes on a busy machine: it tells a hang from a delay, and measures nothing. */
export const PATIENCE_MS = 120_000;

export async function inTime<Result>(what: string, work: Promise<Result>): Promise<Result> {
  const finished = new AbortController();
  const late = setTimeout(PATIENCE_MS, undefined, { signal: finished.signal }).then(() => {
    throw new Error(`Waited in vain for ${what}.`);
  });
  return Promise.race([work, late]).finally(() => finished.abort());
}

/** Asks again until the answer is truthy, and returns it. An error counts as a no. */
export async function until<Result>(what: string, ask: () => Result | Promise<Result>, pauseMs = 25) {
  const deadline = performance.now() + PATIENCE_MS;
  let cause: unknown;
  while (performance.now() < deadline) {
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
    await setTimeout(pauseMs);
  }
  throw new Error(`Waited in vain for ${what}.`, { cause });
}
