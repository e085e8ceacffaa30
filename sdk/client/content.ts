import type { Json } from "../../flow/json.ts";

/** A value as a model is shown it. Half a surrogate pair, as `slice` leaves behind, has no UTF-8 form to commit to. */
export function toContent(value: unknown): Json {
  const text = JSON.stringify(value, (_, part) => (typeof part === "string" ? part.toWellFormed() : part));
  return text === undefined ? null : JSON.parse(text);
}
