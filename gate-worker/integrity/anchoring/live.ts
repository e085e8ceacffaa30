import type { Services } from "../../core/services.ts";
import type { Anchorer } from "./anchorer.ts";

/** Next bundles its own copy of each module that it imports, so the server's anchorer reaches its pages through this. */
const slot = globalThis as { flowledgerAnchorers?: WeakMap<Services, Anchorer> };
slot.flowledgerAnchorers ??= new WeakMap();
export const ANCHORERS = slot.flowledgerAnchorers;

/** For pages, which run only while the server does. Its book is at the head. */
export async function liveAnchorer(services: Services): Promise<Anchorer> {
  const anchorer = ANCHORERS.get(services);
  if (!anchorer) throw new Error("Anchoring has not started yet.");
  await anchorer.book.update();
  return anchorer;
}
