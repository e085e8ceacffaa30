import { setImmediate } from "node:timers/promises";
import type { Follower } from "../follower.ts";
import type { Head } from "../log.ts";
import { sameHead } from "../store/head.ts";

/** Enough to catch up, decide and commit, unless other work holds the thread. It doubles with each miss. */
const FIRST_TURN_MS = 10;
const LONGEST_TURN_MS = 2000;

/** Settles when the turn that this thread is using ends. */
let turnInUse: Promise<void> | undefined;

/**
 * For long work, between two of its slices. While the gate waits for a write of this process, the work rests: that write
 * takes several round trips, and would wait for a slice after each.
 */
export async function giveWay(): Promise<void> {
  await setImmediate();
  await turnInUse;
}

function useTurn(attempt: Promise<void>, ms: number): void {
  turnInUse = new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    const end = () => {
      clearTimeout(timer);
      resolve();
    };
    attempt.then(end, end);
  });
}

export interface Turn {
  /** Where the log stood when the turn began. */
  readonly head: Head;
  end(): void;
}

/** The gate's process, as the background process of the same instance sees it. */
export interface GateProcess {
  /** Resolves once the gate holds back its writes, which it does until the turn ends or `ms` have passed. */
  turn(ms: number): Promise<Turn>;
  /** The gate alone signs, so that the data folder's checkpoint never goes back. */
  checkpoint(): Promise<string>;
}

/**
 * How the background process writes. A lock on the head would last for as long as a page or a report held this thread,
 * and a plain race would cost the gate its batch and its caches. A turn is ended by the gate's own clock.
 */
export class Turns {
  /** Whether the last attempt ended within its turn. If it lost the head all the same, another instance took it. */
  wasInTime = true;
  readonly #follower: Follower;
  readonly #gate: GateProcess;

  constructor(follower: Follower, gate: GateProcess) {
    this.#follower = follower;
    this.#gate = gate;
  }

  async take(misses: number, attempt: () => Promise<void>): Promise<void> {
    const ms = Math.min(FIRST_TURN_MS * 2 ** misses, LONGEST_TURN_MS);
    // Most of the catching up is done before the gate waits. The attempt reports a database that is down.
    await this.#follower.refresh().catch(() => {});
    const asked = performance.now();
    const turn = await this.#gate.turn(ms).catch(() => undefined);
    if (turn && !sameHead(turn.head, this.#follower.tree.head)) this.#follower.suspectNews();
    const attempted = attempt();
    if (turn) useTurn(attempted, ms);
    await attempted.finally(() => turn?.end());
    this.wasInTime = performance.now() - asked < ms;
  }
}
