import { getField, isList, isRecord, type Json } from "../json.ts";

/** The elements of a list, and of the lists in it; anything else is its own only element. */
export const listElements = (content: Json): Json[] => (isList(content) ? content.flatMap(listElements) : [content]);

/** The values at a dotted path. The path passes through lists, and a list at its end gives its elements. With `anyKey`, a `*` stands for every key. */
export function valuesAt(content: Json, dottedPath: string, anyKey = false): Json[] {
  let values = listElements(content);
  for (const name of dottedPath.split(".")) {
    values = values.flatMap((value) => {
      if (anyKey && name === "*") return isRecord(value) ? listElements(Object.values(value)) : [];
      const field = getField(value, name);
      return field === undefined ? [] : listElements(field);
    });
  }
  return values;
}
