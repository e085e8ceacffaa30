import type { Draft, GovernanceEventType } from "../events/event.ts";
import type { Role } from "../events/people.ts";
import { CONSOLE } from "../events/scalars.ts";
import { Refusal } from "../refusal.ts";
import { listAccess } from "./people.ts";
import type { Governance } from "./state.ts";

/** A governance event that is about to be appended, or is being replayed. */
export type Proposed<Type extends GovernanceEventType = GovernanceEventType> = Draft<Type> & { readonly time: string };

/** For each event type, the rule that throws a `Refusal` unless the state before it permits it. */
export type Permits<Type extends GovernanceEventType> = {
  readonly [T in Type]: (governance: Governance, event: Proposed<T>) => void;
};

/**
 * The console may do what any role may. An act on one system needs a grant that reaches it;
 * an act on the whole deployment needs a grant on all systems.
 */
export function requireRole(
  governance: Governance,
  { actor, time }: { readonly actor: string; readonly time: string },
  roles: readonly Role[],
  system?: string,
): void {
  if (actor === CONSOLE) return;
  const held = listAccess(governance, actor, time, system).some(
    ({ to, systems }) => "role" in to && roles.includes(to.role) && (system !== undefined || systems === "all"),
  );
  if (held) return;
  const scope = system === undefined ? "all systems" : `system "${system}"`;
  throw new Refusal("forbidden", `This needs the ${roles.join(" or ")} role on ${scope}.`);
}
