import { type Event, isRunEvent } from "../events/event.ts";
import type { Governance } from "../governance/state.ts";
import { handOverAsOf } from "../run/continuation.ts";
import { eventSite, evolve } from "../run/evolve.ts";
import { resolveScope } from "../run/scope.ts";
import { initialFamily, requireRun } from "../run/state.ts";
import { difference } from "./difference.ts";

/** Derives what a run takes over from `earlier`, the events of the family that it continues. Says where it differs. */
export function checkContinuation(
  governance: Governance,
  opened: Event<"run.opened">,
  earlier: readonly Event[],
): string | undefined {
  const { continues, system } = opened.body;
  if (!continues) return undefined;
  const family = initialFamily();
  try {
    for (const event of earlier) if (isRunEvent(event)) evolve(governance, family, event);
    const { closed, opened: first } = requireRun(family, continues.run);
    if (!closed || first.actor !== opened.actor || first.body.system !== system)
      return "The run that it continues is still open, or belongs to another key or system.";
    const scope = resolveScope({ ...eventSite(governance, family, opened), runId: continues.run });
    const path = difference(handOverAsOf(scope, earlier.at(-1)?.index ?? opened.index), continues);
    return path && `The run that it continues gives another continues.${path.join(".")}.`;
  } catch {
    return "The run that it continues cannot be folded.";
  }
}
