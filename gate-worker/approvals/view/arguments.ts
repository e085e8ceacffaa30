import { allowance } from "../../../flow/decide/allow-rules.ts";
import { explainFailure, findFacts, listChecked, looksBeyond } from "../../../flow/explain/verdict.ts";
import { integrityOf, type Label } from "../../../flow/label.ts";
import { findTarget } from "../../../flow/policy/paths.ts";
import type { FrozenCall } from "./frozen-call.ts";

export interface Block {
  /** As a clause. */
  readonly reason: string;
  /** An earlier argument that was blocked in just the same way. */
  readonly sameAs: string | undefined;
  /** A signature also sets the allow rules aside, though the gate names only the first check that fails. */
  readonly overrides:
    | {
        readonly condition: string | undefined;
        /** The condition's line, if it is about other arguments too. */
        readonly sharedRule: number | undefined;
        readonly isTheReason: boolean;
      }
    | undefined;
}

/** An argument, or a field of one that was checked by itself. */
export interface CheckedView {
  readonly name: string;
  readonly from: Label;
  readonly to: Label;
  /** For one that needs the signature. */
  readonly block: Block | undefined;
}

export interface ArgumentView extends CheckedView {
  /** Absent for the choice to call the tool, which has no value. */
  readonly commitment: string | undefined;
  /** If it was checked field by field. The blocks are then theirs. */
  readonly fields: readonly CheckedView[];
}

type Checked = ReturnType<typeof listChecked>[number];

function overridesOf(
  { opened, decided, policy, checked }: FrozenCall,
  { place, argument, field, label, failure }: Checked,
  to: Label,
): Block["overrides"] {
  const input = checked[place];
  const tool = policy.tools.get(opened.body.tool);
  const rules =
    opened.body.arguments[place]?.content === undefined ? tool?.call : findTarget(tool, argument, field)?.rules;
  if (!input || !rules) return undefined;

  const isEndorsed = integrityOf(label) !== integrityOf(to);
  const allowed = allowance(rules.allow, input, findFacts(decided.body, place, field)?.holds, isEndorsed);
  if ("rules" in allowed) return undefined;
  const rule = allowed.check === "condition" ? rules.allow.find(({ line }) => line === allowed.rule) : undefined;
  const sharedRule = rule && looksBeyond(rule, field ?? argument ?? "") ? rule.line : undefined;
  return { condition: rule?.text, sharedRule, isTheReason: failure?.check === allowed.check };
}

/** The call's arguments without their content: their labels, and all that a signature would let past. */
export function viewArguments(call: FrozenCall): ArgumentView[] {
  const { opened, decided, policy } = call;
  const firstByCause = new Map<string, string>();
  const views = listChecked(decided.body).map((checked) => {
    const { place, field, label, failure } = checked;
    const frozen = opened.body.arguments[place];
    const name = checked.name ?? "";
    const to = (field === undefined ? frozen : frozen?.fields?.find((one) => one.name === field))?.to ?? label;
    const overrides = overridesOf(call, checked, to);
    const overridden = overrides && [overrides.condition, overrides.isTheReason];
    const cause = JSON.stringify([label, { ...failure, argument: "", field: undefined }, overridden]);
    const sameAs = firstByCause.get(cause);
    if (sameAs === undefined) firstByCause.set(cause, name);
    const block = failure && { reason: explainFailure(policy, decided.body, failure).reason, sameAs, overrides };
    return { place, view: { name, from: label, to, block } };
  });
  return opened.body.arguments.map(({ name, content, from, to, fields }, place) => {
    const own = views.filter((one) => one.place === place).map(({ view }) => view);
    return {
      name,
      commitment: content,
      from,
      to,
      block: fields ? undefined : own[0]?.block,
      fields: fields ? own : [],
    };
  });
}
