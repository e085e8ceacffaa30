import { setImmediate } from "node:timers/promises";
import { isLedgerError } from "../../../ledger/format/error.ts";
import type { Pace } from "../../../ledger/log.ts";
import { LARGE_FAMILY_BYTES } from "./family-budget.ts";

/** How long a load keeps the thread before decisions get it. */
const SLICE_MS = 1;

/** Gives way to other work whenever it has had the thread for a slice. */
export function createPace(): Pace {
  let sliceEnds = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < sliceEnds) return;
    await setImmediate();
    sliceEnds = performance.now() + SLICE_MS;
  };
}

class Lane {
  readonly mostBytes: number;
  #free: number;
  readonly #waiting: { resolve(): void; reject(error: unknown): void }[] = [];

  constructor(width: number, mostBytes: number) {
    this.#free = width;
    this.mostBytes = mostBytes;
  }

  async enter(): Promise<void> {
    if (this.#free > 0) this.#free -= 1;
    else await new Promise<void>((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  leave(): void {
    const next = this.#waiting.shift();
    if (next) next.resolve();
    else this.#free += 1;
  }

  refuseWaiting(error: unknown): void {
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }
}

/**
 * Bounds how many runs are loaded at once, and so their memory and their queries ahead of a commit. A load moves to a
 * narrower lane as it turns out larger, so a small run never waits for a large one.
 */
export class LoadLanes {
  readonly #lanes = [new Lane(8, 256 * 1024), new Lane(2, LARGE_FAMILY_BYTES), new Lane(1, Number.POSITIVE_INFINITY)];

  async run<Result>(signal: AbortSignal, load: (pace: Pace) => Promise<Result>): Promise<Result> {
    const giveWay = createPace();
    let [lane, total]: [Lane | undefined, number] = [undefined, 0];
    const pace: Pace = async (bytes) => {
      total += bytes;
      if (!lane || total > lane.mostBytes) {
        const next = this.#lanes.find(({ mostBytes }) => total <= mostBytes);
        lane?.leave();
        lane = undefined;
        await next?.enter();
        lane = next;
      }
      await giveWay(bytes);
      signal.throwIfAborted();
    };
    try {
      await pace(0);
      return await load(pace);
    } catch (error) {
      // Those behind have waited as long for the database, and would each wait as long again.
      if (isLedgerError(error, "unavailable")) for (const each of this.#lanes) each.refuseWaiting(error);
      throw error;
    } finally {
      (lane as Lane | undefined)?.leave();
    }
  }
}
