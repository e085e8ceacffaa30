import type { RequestStatus } from "../events/call.ts";
import { type Governance, requireTree } from "../governance/state.ts";
import type { Request } from "./state.ts";

export const isLive = (status: RequestStatus): boolean => status === "open" || status === "approved";

/** A request lapses without an event when its time runs out, or when the tree that it names is replaced. */
export function requestStatus(request: Request, governance: Governance, time: string): RequestStatus {
  if (!isLive(request.recorded)) return request.recorded;
  const { system, tree, expires } = request.opened.body;
  const replaced = requireTree(governance, system).index !== tree;
  const successor = replaced ? governance.systems.get(system)?.trees.find(({ index }) => index > tree) : undefined;
  if (successor && successor.time < expires) return "superseded";
  return time >= expires ? "expired" : request.recorded;
}
