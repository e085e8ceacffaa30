import { type Governance, requirePolicy, rulesAt } from "../governance/state.ts";
import type { Policy } from "../policy/policy.ts";
import type { Rules } from "../rules.ts";
import { type Family, type Run, requireRun } from "./state.ts";

/** Where a command stands: the state before it, who sent it, and the place and time of its first event. */
export interface CommandSite {
  readonly governance: Governance;
  readonly family: Family;
  readonly runId: string;
  readonly actor: string;
  readonly index: number;
  readonly time: string;
}

/** A place in a run that exists. */
export interface Scope extends CommandSite {
  readonly run: Run;
  readonly system: string;
  readonly policy: Policy;
  /** In force at this event. A run that is open across an adoption has events under both versions. */
  readonly rules: Rules;
}

export function resolveScope({ governance, family, runId, actor, index, time }: CommandSite): Scope {
  const run = requireRun(family, runId);
  const { system } = run.opened.body;
  return {
    governance,
    family,
    runId,
    actor,
    index,
    time,
    run,
    system,
    policy: requirePolicy(governance, system, index),
    rules: rulesAt(governance, index),
  };
}
