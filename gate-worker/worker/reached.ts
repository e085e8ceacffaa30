import { setTimeout } from "node:timers/promises";
import type { Services } from "../core/index.ts";
import { liveIndex } from "./projections/live-index.ts";

const POLL_MS = 15;

/** Waits until the worker, in whichever process, has covered so many events. False if it has not in time. */
export async function reached(services: Services, size = services.log.head.size, withinMs = 10_000): Promise<boolean> {
  const deadline = performance.now() + withinMs;
  while ((await liveIndex(services)).size < size) {
    if (performance.now() >= deadline) return false;
    await setTimeout(POLL_MS);
  }
  return true;
}
