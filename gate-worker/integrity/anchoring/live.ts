import type { Services } from "../../core/index.ts";
import type { Anchorer } from "./anchorer.ts";

export const ANCHORERS = new WeakMap<Services, Anchorer>();

/** For pages, which run only while the server does. Its book is at the head. */
export async function liveAnchorer(services: Services): Promise<Anchorer> {
  const anchorer = ANCHORERS.get(services);
  if (!anchorer) throw new Error("Anchoring has not started yet.");
  await anchorer.book.update();
  return anchorer;
}
