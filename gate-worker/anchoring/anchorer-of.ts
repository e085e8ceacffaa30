import type { Services } from "../services.ts";
import { Anchorer } from "./anchorer.ts";
import { ANCHORERS, liveAnchorer } from "./live.ts";

/** The deployment's one anchorer, made on first use. Pages take `liveAnchorer`, which brings no clients with it. */
export function anchorerOf(services: Services): Promise<Anchorer> {
  if (!ANCHORERS.has(services)) ANCHORERS.set(services, new Anchorer(services));
  return liveAnchorer(services);
}
