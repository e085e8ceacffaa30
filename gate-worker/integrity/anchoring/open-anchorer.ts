import { isOn } from "../../../flow/governance/settings.ts";
import type { Services } from "../../core/index.ts";
import { Anchorer } from "./anchorer.ts";
import { ANCHORERS, liveAnchorer } from "./live.ts";
import { keepKeyInForce } from "./rotate.ts";

/** Gives the deployment its one anchorer. Until that has read the log, its anchors count as never having answered. */
export function installAnchorer(services: Services): void {
  if (ANCHORERS.has(services)) return;
  const { gate } = services;
  const anchorer = new Anchorer(services);
  ANCHORERS.set(services, anchorer);
  gate.isAnchorOverdue = () => isOn(gate.governance, "blockWhenAnchorOverdue") && anchorer.isOverdue;
}

/** The anchorer, ready to sign and to anchor. Pages take `liveAnchorer`, which brings no clients with it. */
export async function openAnchorer(services: Services): Promise<Anchorer> {
  installAnchorer(services);
  await keepKeyInForce(services);
  return liveAnchorer(services);
}
