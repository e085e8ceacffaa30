import { setFlagsFromString } from "node:v8";

/**
 * A pack streams through, and little of it is alive at any time. But with memory to spare V8 lets the heap grow to
 * four times that before it collects, which costs about 90 MB and saves no time.
 */
export function keepHeapFrugal(): void {
  setFlagsFromString("--heap-growing-percent=25");
}
