import type { Body } from "../events/event.ts";
import { Refusal } from "../refusal.ts";
import { resolveDecider } from "./decider.ts";
import { joinProvenance, type Provenance } from "./provenance.ts";
import type { Scope } from "./scope.ts";
import { type Context, callIn, type Input, requestIn, valueIn } from "./state.ts";

export type CallCommand = Pick<
  Body<"call.decided">,
  "tool" | "names" | "arguments" | "forms" | "choice" | "position" | "resumes"
>;

/** The names of a call in which one is undeclared. Arguments that were not an object are one argument without a name. */
export type CallNames = { readonly tool: string; readonly arguments: readonly (string | null)[] };

export interface CallInputs {
  /** The context that the call was made in. */
  readonly context: Context;
  readonly decider: Provenance;
  readonly inputs: readonly Input[];
  /** The join of the decider and every argument. */
  readonly joined: Provenance;
}

function sharedContext({ run }: Scope, position: number): Context {
  if (position === 0) return run.context;
  if (run.together?.count !== position) throw new Refusal("invalid", "This call was not sent with the one before it.");
  return run.together.context;
}

/** The provenance of a call's arguments. A resumed call has the provenance that was frozen with it. */
export function resolveCallInputs(scope: Scope, command: CallCommand): CallInputs {
  const { family, run } = scope;
  const context = sharedContext(scope, command.position);
  if (command.resumes !== undefined) {
    const stored = callIn(family, run, requestIn(family, run, command.resumes).opened.body.call);
    return { context, decider: stored.decider, inputs: stored.inputs, joined: stored };
  }
  const { label, origins } = resolveDecider(scope, command.choice, context);
  const decider = { label, origins };
  const inputs = command.arguments.map(({ value }): Input => {
    if (value === undefined) return decider;
    const passed = valueIn(family, run, value);
    const joined = joinProvenance(decider, passed);
    return { label: joined.label, origins: joined.origins, exact: passed.exact };
  });
  return { context, decider, inputs, joined: inputs.reduce<Provenance>(joinProvenance, decider) };
}

export const goesAhead = ({ verdict, mode }: Pick<Body<"call.decided">, "verdict" | "mode">): boolean =>
  verdict === "allow" || mode === "observe";
