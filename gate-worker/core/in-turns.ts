import { setImmediate } from "node:timers/promises";

/** How long a decision, which may share this thread, has to wait. */
const TURN_MS = 8;
/** Reading the clock costs as much as a small step. */
const STEPS_PER_LOOK = 64;

/** Goes through long work, such as the rows of a list, and lets the thread do other things in between. */
export async function forEachInTurns<Item>(
  items: Iterable<Item>,
  take: (item: Item) => void = () => {},
): Promise<void> {
  let turnEnds = performance.now() + TURN_MS;
  let steps = 0;
  for (const item of items) {
    take(item);
    if (++steps % STEPS_PER_LOOK !== 0 || performance.now() < turnEnds) continue;
    await setImmediate();
    turnEnds = performance.now() + TURN_MS;
  }
}
