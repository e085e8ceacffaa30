import type { Body } from "../events/event.ts";
import type { Choice } from "../events/value.ts";
import { joinProvenance, madeStricter, type Provenance } from "./provenance.ts";
import type { Scope } from "./scope.ts";
import { type Context, planIn, valueIn } from "./state.ts";
import { withUnseen } from "./unseen.ts";

/** Whatever chose an operation or a call: the context or a plan, with the parents that the caller claims added. */
export function resolveDecider(scope: Scope, choice: Choice, context: Context = scope.run.context): Provenance {
  const { family, run } = scope;
  let decider: Provenance = choice.plan === undefined ? withUnseen(scope, context) : planIn(family, run, choice.plan);
  for (const parent of choice.parents ?? []) decider = joinProvenance(decider, valueIn(family, run, parent));
  return madeStricter(decider, choice.stricter);
}

export function recordDecider(choice: Choice, context: Context, decider: Provenance): Body<"value.written">["decider"] {
  return { context: choice.plan === undefined ? context.link : null, label: decider.label };
}
