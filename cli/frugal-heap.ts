import { setFlagsFromString } from "node:v8";

/**
 * By how many percent the heap may outgrow what is alive before it is collected. With memory to spare V8 allows 300.
 * A pack streams through, so collecting often saves about 90 MB. In a server each collection adds some 80 ms to a page,
 * and at a command's setting that would be one page in twenty.
 */
const GROWTH = { command: 25, server: 60 };

export function keepHeapFrugal(use: keyof typeof GROWTH = "command"): void {
  setFlagsFromString(`--heap-growing-percent=${GROWTH[use]}`);
}
