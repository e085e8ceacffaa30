import { listElements } from "../content/fields.ts";
import { getField, isRecord, type Json, type JsonObject } from "../json.ts";
import { mapValue } from "../types/value-type.ts";
import { fansOut, reach } from "./paths.ts";
import type { ConditionTerm } from "./policy.ts";
import { applyStep, elementType, type Typed } from "./term.ts";

/**
 * One way to look at a call: with some of its lists and maps narrowed to one element, and perhaps beside a row.
 * So `items.order` and `items.iban` speak of the same item.
 */
export interface Case {
  argument(name: string): Typed | undefined;
  /** By the path of the list or map, as JSON. */
  readonly narrowed?: ReadonlyMap<string, Json>;
  readonly row?: JsonObject;
}

const keyAt = ({ argument, fields = [] }: ConditionTerm, depth: number): string =>
  JSON.stringify([argument, ...fields.slice(0, depth)]);

/** `length of` a list is of the whole list. */
const mayNarrow = ({ fields = [], steps }: ConditionTerm, depth: number): boolean =>
  depth < fields.length || steps[0] !== "length";

/** The values after the first `length` fields of the term's path. */
function valuesAtDepth(term: ConditionTerm, view: Case, length: number): Typed[] {
  const { narrowed } = view;
  if (!narrowed) return reach(view.argument(term.argument), term.fields?.slice(0, length));
  let values = reach(view.argument(term.argument));
  for (let depth = 0; ; depth++) {
    const [first] = values;
    const content = mayNarrow(term, depth) ? narrowed.get(keyAt(term, depth)) : undefined;
    if (first && content !== undefined) values = [{ type: first.type, content }];
    if (depth === length) return values;
    values = values.flatMap((value) => reach(value, term.fields?.slice(depth, depth + 1)));
  }
}

/** What a term sees, one by one. Undefined if a step cannot read it. */
export function listItems(term: ConditionTerm, view: Case): Typed[] | undefined {
  if (!term.column && view.argument(term.argument)?.isUnread) return undefined;
  const cell = term.column && getField(view.row, term.argument);
  const values = term.column
    ? cell === undefined
      ? []
      : [{ type: term.column, content: cell }]
    : valuesAtDepth(term, view, term.fields?.length ?? 0);
  const items: Typed[] = [];
  for (const start of values) {
    let value: Typed | undefined = start;
    for (const step of term.steps) value &&= applyStep(step, value);
    if (value === undefined) return undefined;
    const type = elementType(value.type);
    for (const content of listElements(value.content)) items.push({ type, content });
  }
  return items;
}

/** The argument, or a field on the term's path, is left out somewhere. An empty list or map leaves nothing out. */
export function isLeftOut(term: ConditionTerm, view: Case): boolean {
  if (!view.argument(term.argument)) return true;
  return (term.fields ?? []).some((name, depth) =>
    valuesAtDepth(term, view, depth).some(
      ({ type, content }) =>
        !mapValue(elementType(type)) && listElements(content).some((record) => getField(record, name) === undefined),
    ),
  );
}

function listSingles({ type, content }: Typed): Json[] {
  const elements = listElements(content);
  if (!mapValue(elementType(type))) return elements;
  return elements.flatMap((map) =>
    isRecord(map) ? Object.entries(map).map((entry) => Object.fromEntries([entry])) : [],
  );
}

/** A case for each element of each list or map that the terms pass through. An empty one is left as it is. */
export function* listCases(terms: readonly ConditionTerm[], view: Case): Generator<Case> {
  for (const term of terms) {
    for (let depth = 0; !term.column && depth <= (term.fields?.length ?? 0); depth++) {
      const key = keyAt(term, depth);
      if (view.narrowed?.has(key) || !mayNarrow(term, depth)) continue;
      const [value] = valuesAtDepth(term, view, depth);
      const singles = value && fansOut(value.type) ? listSingles(value) : [];
      for (const single of singles)
        yield* listCases(terms, { ...view, narrowed: new Map(view.narrowed).set(key, single) });
      if (singles.length > 0) return;
    }
  }
  yield view;
}
