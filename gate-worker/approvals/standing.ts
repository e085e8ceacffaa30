import type { RequestStatus } from "../../flow/events/call.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { requestStatus } from "../../flow/run/request-status.ts";
import { type Request, requestIn } from "../../flow/run/state.ts";
import { meetsTerms } from "../../flow/signing/quorum.ts";
import { findRequest } from "../agents/index.ts";
import type { Services } from "../core/index.ts";

/** A request as the gate holds it at one moment. */
export interface Standing {
  readonly request: Request;
  readonly status: RequestStatus;
  readonly time: string;
}

/** From the gate's own state, and never from a projection. */
export async function readStanding(services: Services, id: number): Promise<Standing> {
  const { run } = await findRequest(services, id);
  return services.gate.inspect(run, CONSOLE, (scope) => {
    const { governance, time } = scope;
    const live = requestIn(scope.family, scope.run, id);
    const request = { ...live, signatures: [...live.signatures] };
    const status = requestStatus(request, governance, time);
    const hasLapsed = status === "approved" && !meetsTerms(governance, request.opened.body, request.signatures, time);
    return { request, status: hasLapsed ? "open" : status, time };
  });
}
