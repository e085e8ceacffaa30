import type { RequestStatus } from "../events/call.ts";
import { type Governance, requireSystem, type Tree } from "../governance/state.ts";
import type { Request } from "./state.ts";

export const isLive = (status: RequestStatus): boolean => status === "open" || status === "approved";

/** A new version of the tree voids every earlier request but those whose verdict it leaves as it was. */
export const voids = ({ index, body }: Tree, request: number): boolean =>
  index > request && !body.keepsRequests?.includes(request);

/** A request lapses without an event when its time runs out, or when a later tree voids it. */
export function requestStatus(request: Request, governance: Governance, time: string): RequestStatus {
  if (!isLive(request.recorded)) return request.recorded;
  const { index, body } = request.opened;
  const successor = requireSystem(governance, body.system).trees.find((tree) => voids(tree, index));
  if (successor && successor.time < body.expires) return "superseded";
  return time >= body.expires ? "expired" : request.recorded;
}
