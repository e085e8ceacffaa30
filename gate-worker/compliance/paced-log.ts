import { setImmediate } from "node:timers/promises";
import type { Log } from "../../ledger/log.ts";

/** A decision needs several turns of the event loop, and waits for one step of a long read in each. */
const LEAVES_A_STEP = 128;
const WRITES_A_STEP = 256;

/** The same log, for work that reads much of it on the gate's thread: it reads in short steps, and gives way between. */
export function pacedLog(log: Log, signal?: AbortSignal, writesAStep = WRITES_A_STEP): Log {
  async function* steps(from: number, to: number, length: number): AsyncGenerator<[number, number]> {
    for (let at = from; at < to; at += length) {
      signal?.throwIfAborted();
      yield [at, Math.min(to, at + length)];
      await setImmediate();
    }
  }
  const paced: Pick<Log, "read" | "scanContent"> = {
    async *read(from, to) {
      for await (const step of steps(from, to, LEAVES_A_STEP)) yield* log.read(...step);
    },
    async *scanContent(from, to, options) {
      for await (const step of steps(from, to, writesAStep)) yield* log.scanContent(...step, options);
    },
  };
  return Object.assign(Object.create(log), paced);
}
