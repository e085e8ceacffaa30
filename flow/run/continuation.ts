import { requirePolicy } from "../governance/state.ts";
import { type Continuation, handOver } from "./carried.ts";
import type { Scope } from "./scope.ts";

/** What a closed run hands over, under the policy that it ended with. So it is the same whenever it is derived. */
export const handOverAsOf = (scope: Scope, closedAt: number): Continuation =>
  handOver({ ...scope, policy: requirePolicy(scope.governance, scope.system, closedAt) });
