import { readdirSync } from "node:fs";
import { constants, getPriority, setPriority } from "node:os";

/**
 * On Linux a tenth of the gate's claim on a busy core. At the very lowest it would be a seventieth, and an operator
 * could not reach the page that stops an agent which floods the gate.
 */
const NICER_BY = 10;

/** Lets the gate's process, and Postgres, go first. */
export function lowerPriority(): void {
  const priority = Math.min(getPriority() + NICER_BY, constants.priority.PRIORITY_LOW);
  // Linux keeps a priority for each thread, and the garbage collector has threads of its own.
  const threads = process.platform === "linux" ? readdirSync("/proc/self/task").map(Number) : [process.pid];
  for (const thread of threads) setPriority(thread, priority);
}
