import { join, type Label, NEUTRAL, withIntegrity } from "../label.ts";
import type { Policy } from "../policy/policy.ts";
import { entering, joinProvenance, type Provenance } from "./provenance.ts";
import type { Scope } from "./scope.ts";
import type { Context } from "./state.ts";

/** The source of what a model was given that did not come through its run. Rules name unseen text by it. */
export const HISTORY = "history";

const unseenByPolicy = new WeakMap<Policy, Provenance>();

function deriveUnseen({ sources, tools }: Policy): Provenance {
  const declared = sources.get(HISTORY);
  const history = declared?.kind === "source" ? declared : undefined;
  const returned = [...tools.values()].map(({ result }) => result.whole);
  const label = withIntegrity(returned.reduce<Label>(join, history?.whole ?? NEUTRAL), "untrusted");
  return entering({ source: history?.name ?? null, node: null, label, unseen: true });
}

/** Text that the gate has not seen. It may hold what any tool returned in another run, so it is as secret as that. */
export function unseenText(policy: Policy): Provenance {
  const unseen = unseenByPolicy.get(policy) ?? deriveUnseen(policy);
  unseenByPolicy.set(policy, unseen);
  return unseen;
}

/** All that the run's model may have read. Silence is not a clean context: only the host's word rules out more. */
export function withUnseen({ rules, run, policy }: Scope, context: Context): Context {
  if (!rules.unseenIsUntrusted || run.opened.body.context === "complete") return context;
  const { label, origins } = joinProvenance(context, unseenText(policy));
  return { label, origins, link: context.link };
}
