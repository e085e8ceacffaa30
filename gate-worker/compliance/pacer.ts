import { setTimeout } from "node:timers/promises";
import { giveWay } from "../../ledger/write/turns.ts";
import type { Services } from "../core/index.ts";

/** How long the gate, which may share this thread, has to wait for it. */
const TURN_MS = 3;
/** Beside a gate that is writing, it works for a fifth of the time. */
const REST_PER_WORK = 4;
const LONGEST_REST_MS = 1000;

export type Pace = () => Promise<void>;

/** For long work that nobody waits for. Await it often: it gives way whenever a turn is over. */
export function createPacer({ log, isGateBusy }: Services, signal?: AbortSignal): Pace {
  let [started, size] = [performance.now(), log.head.size];
  return async () => {
    signal?.throwIfAborted();
    const worked = performance.now() - started;
    if (worked < TURN_MS) return;
    const isGateWriting = isGateBusy() || log.head.size > size;
    size = log.head.size;
    if (isGateWriting) await setTimeout(Math.min(REST_PER_WORK * worked, LONGEST_REST_MS));
    await giveWay();
    started = performance.now();
  };
}
