import { giveWay } from "../../ledger/write/turns.ts";

/**
 * The longest that the worker keeps the thread. The gate may share it, and the database waits this long for each next
 * statement of a commit or a read that is under way.
 */
const TURN_MS = 2;

/** Between two pieces of work: `if (turn.isOver) await turn.pass()`. */
export class Turn {
  #ends = performance.now() + TURN_MS;

  get isOver(): boolean {
    return performance.now() > this.#ends;
  }

  async pass(): Promise<void> {
    await giveWay();
    this.#ends = performance.now() + TURN_MS;
  }
}
