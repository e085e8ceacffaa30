import { formatOrigin } from "../../../flow/explain/causes.ts";
import type { Label } from "../../../flow/label.ts";
import { type Characters, inspectCharacters, listSought, locateAll, type Span } from "../../audit/index.ts";
import { createPace } from "../../core/index.ts";
import { type FrozenArgument, type FrozenCall, USER_PROMPT } from "./frozen-call.ts";
import { shownText } from "./shown-text.ts";

/** Something that the run took in, with the places where the call's values stand in it. */
export interface SourceView {
  readonly event: number;
  readonly kind: "prompt" | "result" | "source" | "made";
  /** Its name in the policy, if it has one. */
  readonly name: string | undefined;
  readonly label: Label;
  readonly text: string;
  /** How many characters of it come before and after `text`. */
  readonly omitted: { readonly before: number; readonly after: number };
  readonly places: readonly (Span & { readonly argument: string })[];
  /** The arguments that it holds, also beyond `text`. */
  readonly holds: readonly string[];
  readonly characters: Characters;
}

const LONGEST_EXCERPT = 20_000;

const listValues = ({ parameter, pieces }: FrozenArgument) =>
  pieces.flatMap(({ content }) => listSought(content).values.map(({ value }) => ({ value, argument: parameter.name })));

function excerptOf(whole: string, places: SourceView["places"]) {
  const start = Math.max(0, Math.min((places[0]?.from ?? 0) - LONGEST_EXCERPT / 2, whole.length - LONGEST_EXCERPT));
  const text = whole.slice(start, start + LONGEST_EXCERPT).toWellFormed();
  return {
    text,
    omitted: { before: start, after: whole.length - start - text.length },
    places: places
      .map(({ from, to, argument }) => ({ from: from - start, to: to - start, argument }))
      .filter(({ from, to }) => from >= 0 && to <= text.length),
    holds: [...new Set(places.map(({ argument }) => argument))],
    characters: inspectCharacters(text, true),
  };
}

function kindOf({ policy }: FrozenCall, source: string | undefined): SourceView["kind"] {
  if (source === undefined) return "made";
  if (source === USER_PROMPT) return "prompt";
  return policy.sources.get(source)?.kind === "result" ? "result" : "source";
}

/** For each argument that needs a signature, what holds its value, and its cause if it has just one. Then the user's prompt. */
export async function viewSources(call: FrozenCall): Promise<SourceView[]> {
  const failed = call.arguments.filter(({ needsSignature }) => needsSignature);
  // A control is about the call as a whole.
  const signed = failed.length === 0 && call.opened.body.overrides ? call.arguments : failed;
  // An amount is always worth checking against its source. Marking every other argument would hide the one that matters.
  const amounts = call.arguments.filter(({ pieces }) => pieces.some(({ target }) => target.type.kind === "Amount"));
  const ordered = [...new Set([...signed, ...amounts])];
  const shown = new Set([
    ...(call.decided.body.facts.controls ?? []).map(({ cause }) => cause?.node),
    ...signed.flatMap(({ trail }) => trail?.shown ?? []),
    call.inputs.findLast(({ value }) => value.exact?.source === USER_PROMPT)?.value.index,
  ]);
  const [sought, pace] = [ordered.flatMap(listValues), createPace()];
  const views: SourceView[] = [];
  for (const event of shown) {
    const input = call.inputs.find(({ value }) => value.index === event);
    if (!input) continue;
    const { index, exact, label } = input.value;
    const text = shownText(input.content);
    const spans = await locateAll(
      text,
      sought.map(({ value }) => value),
      pace,
    );
    const places = sought.flatMap(({ argument }, at) => (spans[at] ? [{ ...spans[at], argument }] : []));
    const name = exact && formatOrigin(exact);
    views.push({ event: index, kind: kindOf(call, exact?.source), name, label, ...excerptOf(text, places) });
  }
  return views;
}
