import type { Body } from "../events/event.ts";
import type { Policy } from "../policy/policy.ts";

type Opened = Body<"request.opened">;

/**
 * A request names rules by their lines. This gives it the lines that the same rules have in a later policy. What names
 * a rule that is gone is left out, and so is not signed for.
 */
export function renumberRequest(opened: Opened, was: Policy, now: Policy): Opened {
  const lines = new Map([...now.rules.values()].map(({ text, line }) => [text, line]));
  const moved = (line: number | undefined) =>
    // The check of readers has its tool's line.
    line === was.tools.get(opened.tool)?.line
      ? now.tools.get(opened.tool)?.line
      : lines.get(was.rules.get(line ?? 0)?.text ?? "");
  const withRule = <Item extends { readonly rule: number }>(item: Item): Item[] => {
    const rule = moved(item.rule);
    return rule === undefined ? [] : [{ ...item, rule }];
  };
  return {
    ...opened,
    arguments: opened.arguments.map((argument) => ({
      ...argument,
      rule: moved(argument.rule),
      fields: argument.fields?.map((field) => ({ ...field, rule: moved(field.rule) })),
    })),
    terms: opened.terms.flatMap(withRule),
    overrides: opened.overrides?.flatMap(withRule),
  };
}
