import type { Body } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Label } from "../../../flow/label.ts";
import type { ValueType } from "../../../flow/types/value-type.ts";

/** The way to the first `Amount` in a type, through records but not lists. */
function pathToAmount(type: ValueType): string[] | undefined {
  if (type.kind === "Amount") return [];
  for (const { name, type: inner, anyKey } of type.kind === "Record" ? type.fields : []) {
    const path = anyKey ? undefined : pathToAmount(inner);
    if (path) return [name, ...path];
  }
  return undefined;
}

/** The sum that a call is about: its tool's first `Amount`, or else the first inside a record, if it was passed a valid one. */
export function findAmountArgument(
  { policies }: Governance,
  call: Body<"call.decided">,
): { readonly commitment: string; readonly fields: readonly string[]; readonly label: Label } | undefined {
  if (call.tool === null || !policies.has(call.policy)) return undefined;
  const parameters = [...(policies.policy(call.policy).tools.get(call.tool)?.parameters.values() ?? [])];
  const plain = parameters.find(({ type }) => type.kind === "Amount");
  for (const { name, type } of plain ? [plain] : parameters) {
    const fields = pathToAmount(type);
    if (!fields) continue;
    const position = call.arguments.findIndex((argument) => argument.name === name);
    const [argument, checked] = [call.arguments[position], call.checked[position]];
    if (!argument || !checked || !call.facts.arguments[position]?.conforms) return undefined;
    return { commitment: argument.content, fields, label: checked.label };
  }
  return undefined;
}
