import type { Argument } from "../events/call.ts";
import type { Body, Draft, RunEventType } from "../events/event.ts";
import { runStream } from "../events/streams.ts";
import type { Choice } from "../events/value.ts";
import { requireRight } from "../governance/state.ts";
import { Refusal } from "../refusal.ts";
import type { CommandSite, Scope } from "../run/scope.ts";
import { valueIn } from "../run/state.ts";

export function draft<Type extends RunEventType>(
  place: CommandSite,
  type: Type,
  body: Body<Type>,
  run = place.runId,
): Draft {
  return { type, stream: runStream(run), actor: place.actor, body } as Draft;
}

/** To any other key the run does not exist. */
export function requireOwner({ governance, run, system, actor }: Scope): void {
  if (run.opened.actor !== actor) throw new Refusal("not-found", "There is no such run.");
  requireRight(governance, actor, `gate:${system}`);
}

export function requireOpen({ run }: Scope): void {
  if (run.closed) throw new Refusal("conflict", "This run is closed.");
}

export function requirePlanRight({ governance, actor }: Scope, { plan }: Choice): void {
  if (plan !== undefined) requireRight(governance, actor, "plan");
}

/** Calls, plans and child runs are nodes of the graph too, and count as values. */
export function requireRoom({ family, governance }: CommandSite, more = 0): void {
  const { valuesPerRun } = governance.rules.limits;
  if (family.values.size + family.calls.size + family.plans.size + family.runs.size + more <= valuesPerRun) return;
  throw new Refusal("limit", `The run is at its limit of ${valuesPerRun} values (valuesPerRun). Open another.`);
}

/** A command that names a handle carries that value's own commitment, so no other content can borrow its label. */
export function requirePassedContent({ family, run }: Scope, passed: readonly Omit<Argument, "name">[]): void {
  for (const { value, content } of passed) {
    if (value !== undefined && valueIn(family, run, value).content.commitment !== content) {
      throw new Refusal("invalid", "The content is not that of the value named.");
    }
  }
}
