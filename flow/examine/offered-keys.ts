import { valuesAt } from "../content/fields.ts";
import type { Json } from "../json.ts";
import type { Field, Source } from "../policy/policy.ts";
import { elementType } from "../policy/term.ts";
import { conform } from "../types/conform.ts";
import { keysIn, matchKey } from "../types/match.ts";
import type { ValueType } from "../types/value-type.ts";
import { isWide, typeUnder } from "../types/wide.ts";

/** Kinds whose values can be told from the prose around them. Any other matches a field only as a whole. */
const SELF_DELIMITING = new Set<ValueType["kind"]>(["IBAN", "Email", "URL"]);

/** A field that does not have its declared type has not parsed, and offers nothing. */
function* keysInField(type: ValueType, field: Field, content: Json): Iterable<string> {
  const wideIntegers = isWide(type);
  const declared = typeUnder({ wideIntegers }, elementType(field.type));
  for (const value of valuesAt(content, field.path)) {
    if (conform(declared, value) === undefined) continue;
    if (SELF_DELIMITING.has(type.kind)) yield* keysIn(type, value);
    else {
      const key = matchKey(type, value);
      if (key !== undefined) yield key;
    }
  }
}

/** The values of a type that a source's content offers to `one of`, in one field or as a whole. */
export function* offeredKeys(
  type: ValueType,
  source: Source,
  field: Field | undefined,
  content: Json,
): Iterable<string> {
  if (field) yield* keysInField(type, field, content);
  else if (source.kind !== "list") yield* keysIn(type, content);
  else for (const column of source.fields.values()) yield* keysInField(type, column, content);
}
