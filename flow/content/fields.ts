import { fieldOf, isList, type Json } from "../json.ts";

/** The elements of a list, and of the lists in it; anything else is its own only element. */
export const elementsOf = (content: Json): Json[] => (isList(content) ? content.flatMap(elementsOf) : [content]);

/** The values at a dotted path. The path passes through lists, and a list at its end gives its elements. */
export function valuesAt(content: Json, dottedPath: string): Json[] {
  let values = elementsOf(content);
  for (const name of dottedPath.split(".")) {
    values = values.flatMap((value) => {
      const field = fieldOf(value, name);
      return field === undefined ? [] : elementsOf(field);
    });
  }
  return values;
}
