import { REQUEST_STATUSES, type RequestStatus } from "../../../flow/events/call.ts";
import { voids } from "../../../flow/run/request-status.ts";
import { Bitmap } from "../../worker/index.ts";
import type { Scope } from "./scope.ts";

const ENDINGS = ["rejected", "revoked", "withdrawn", "used", "overtaken"] as const;

/** No event marks a request that runs out of time or that a later tree voids, so those are worked out. */
function sortRequests({ services, index, now, coverage }: Scope): Map<RequestStatus, Bitmap> {
  const statuses = new Map(REQUEST_STATUSES.map((status) => [status, [] as number[]]));
  const ended = ENDINGS.map((status) => index.term("ended", status));
  const unended = index.term("type", "request.opened").without(Bitmap.union(ended));
  const systems = [...services.gate.governance.systems.values()];
  for (const request of unended.ascending()) {
    const expires = index.measure("expires", request) ?? 0;
    const trees = systems.find(({ name }) => index.term("system", name).has(request))?.trees;
    const successor = trees?.find((tree) => tree.index < coverage.size && voids(tree, request));
    const live = index.measure("approved", request) ? "approved" : "open";
    const timed = now >= expires ? "expired" : live;
    statuses.get(successor && Date.parse(successor.time) < expires ? "superseded" : timed)?.push(request);
  }
  const sets = new Map([...statuses].map(([status, requests]) => [status, Bitmap.of(requests)]));
  for (const status of ENDINGS) sets.set(status, index.term("ended", status));
  return sets;
}

export const requestsByStatus = (scope: Scope): ReadonlyMap<RequestStatus, Bitmap> =>
  scope.onceHere("requests by status", () => sortRequests(scope));
