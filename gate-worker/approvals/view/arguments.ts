import { allowance } from "../../../flow/decide/allow-rules.ts";
import { explainFailure } from "../../../flow/explain/verdict.ts";
import { integrityOf, type Label } from "../../../flow/label.ts";
import type { FrozenCall } from "./frozen-call.ts";

export interface Block {
  /** As a clause. */
  readonly reason: string;
  /** An earlier argument that was blocked in just the same way. */
  readonly sameAs: string | undefined;
  /** A signature also sets the allow rules aside, though the gate names only the first check that fails. */
  readonly overrides: { readonly condition: string | undefined; readonly isTheReason: boolean } | undefined;
}

export interface ArgumentView {
  readonly name: string;
  /** Absent for the choice to call the tool, which has no value. */
  readonly commitment: string | undefined;
  readonly from: Label;
  readonly to: Label;
  /** For one that needs the signature. */
  readonly block: Block | undefined;
}

function overridesOf({ opened, decided, policy, checked }: FrozenCall, place: number): Block["overrides"] {
  const [argument, input] = [opened.body.arguments[place], checked[place]];
  const tool = policy.tools.get(opened.body.tool);
  const rules = argument?.content === undefined ? tool?.call : tool?.parameters.get(argument.name)?.rules;
  if (!argument || !input || !rules) return undefined;

  const { facts } = decided.body;
  const isEndorsed = integrityOf(argument.from) !== integrityOf(argument.to);
  const allowed = allowance(rules.allow, input, (facts.arguments[place] ?? facts.decider)?.holds, isEndorsed);
  if ("rules" in allowed) return undefined;
  const condition = allowed.check === "condition" ? policy.rules.get(allowed.rule)?.text : undefined;
  return { condition, isTheReason: decided.body.checked[place]?.failure?.check === allowed.check };
}

/** The call's arguments without their content: their labels, and all that a signature would let past. */
export function viewArguments(call: FrozenCall): ArgumentView[] {
  const { opened, decided, policy } = call;
  const causes = decided.body.checked.map(({ label, failure }, place) =>
    JSON.stringify([label, { ...failure, argument: "" }, overridesOf(call, place)]),
  );
  return opened.body.arguments.map(({ name, content, from, to }, place) => {
    const failure = decided.body.checked[place]?.failure;
    const first = causes.indexOf(causes[place] ?? "");
    const block = failure && {
      reason: explainFailure(policy, decided.body, failure).reason,
      sameAs: first < place ? opened.body.arguments[first]?.name : undefined,
      overrides: overridesOf(call, place),
    };
    return { name, commitment: content, from, to, block };
  });
}
