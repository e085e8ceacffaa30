import type { Body } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Label } from "../../../flow/label.ts";

/** The sum that a call is about: its tool's first parameter of the type `Amount`, if it was passed a valid one. */
export function findAmountArgument(
  { policies }: Governance,
  call: Body<"call.decided">,
): { readonly commitment: string; readonly label: Label } | undefined {
  if (call.tool === null || !policies.has(call.policy)) return undefined;
  for (const { name, type } of policies.policy(call.policy).tools.get(call.tool)?.parameters.values() ?? []) {
    if (type.kind !== "Amount") continue;
    const position = call.arguments.findIndex((argument) => argument.name === name);
    const [argument, checked] = [call.arguments[position], call.checked[position]];
    if (!argument || !checked || !call.facts.arguments[position]?.conforms) return undefined;
    return { commitment: argument.content, label: checked.label };
  }
  return undefined;
}
