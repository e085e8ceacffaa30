import { controlFailure } from "../../../flow/decide/controls.ts";
import type { Override } from "../../../flow/events/control.ts";
import { describeControl } from "../../../flow/explain/controls.ts";
import { explainFailure } from "../../../flow/explain/verdict.ts";
import type { Json } from "../../../flow/json.ts";
import { formatPath, itemsAt } from "../../../flow/policy/paths.ts";
import { conform } from "../../../flow/types/conform.ts";
import type { FrozenCall } from "./frozen-call.ts";
import { shownText } from "./shown-text.ts";

/** A control that a signature would set aside for this call. */
export interface OverrideView extends Pick<Override, "check" | "rule" | "earlier"> {
  /** Such as "the limit on line 12". */
  readonly name: string;
  /** As a clause. */
  readonly reason: string;
  /** The statement, if the control is one. */
  readonly text: string | undefined;
}

export function viewOverrides({ opened, decided, policy }: FrozenCall): OverrideView[] {
  return (opened.body.overrides ?? []).map(({ check, rule, earlier }) => {
    const fact = decided.body.facts.controls?.find((one) => one.rule === rule) ?? { rule, met: false };
    const { reason } = explainFailure(policy, decided.body, controlFailure({ kind: check, line: rule }, fact));
    return { check, rule, earlier, name: describeControl({ check, rule }), reason, text: policy.rules.get(rule)?.text };
  });
}

/** The addresses at the places that the request names, as the tool gets them. */
export function listAddedReaders({ opened, policy, arguments: passed }: FrozenCall): string[] {
  const tool = policy.tools.get(opened.body.tool);
  const outsiders = opened.body.overrides?.flatMap((override) => override.outsiders ?? []) ?? [];
  if (!tool || outsiders.length === 0) return [];
  const values = new Map(
    passed.flatMap(({ parameter: { name, type }, opening }): [string, Json][] =>
      opening ? [[name, conform(type, opening.content) ?? opening.content]] : [],
    ),
  );
  const paths = tool.controls.flatMap((control) => (control.kind === "readers" ? control.recipients : []));
  const addresses = paths.flatMap((path) => {
    const places = outsiders.find(({ argument }) => argument === formatPath(path))?.places ?? [];
    return itemsAt(tool, values, path).filter((_, place) => places.includes(place));
  });
  return [...new Set(addresses.map(({ content }) => shownText(content)))];
}
