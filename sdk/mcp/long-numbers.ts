/**
 * The MCP library reads JSON into doubles, which would turn a 64-bit id into its neighbour. So while such a number is
 * inside the library it is a marked text, which nobody outside this process can forge.
 */
import { randomUUID } from "node:crypto";
import { parseExact, stringifyExact } from "../../flow/content/exact-json.ts";
import { getField, isRecord, type Json } from "../../flow/json.ts";

const MARK = `number-${randomUUID()}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, "g");

/** Elsewhere the library wants real numbers, and a tool's pin is of its schema as doubles. */
const FREE_PARTS = [
  ["params", "arguments"],
  ["result", "structuredContent"],
  ["error", "data"],
] as const;

const mark = (literal: string) => (String(Number(literal)) === literal ? Number(literal) : MARK + literal);

/** A message's text, for the library. What is not one stays as it is, for the library to refuse. */
export function markNumbers(text: string): string {
  if (!/\d{16}/.test(text)) return text;
  try {
    const [message, marked] = [JSON.parse(text), parseExact(text, mark) as Json];
    for (const [outer, inner] of FREE_PARTS) {
      const part = getField(getField(marked, outer), inner);
      if (part !== undefined && isRecord(message)) Object.assign(message[outer] as object, { [inner]: part });
    }
    return JSON.stringify(message);
  } catch {
    return text;
  }
}

/** A text of the library's, for the wire. */
export const unmarkNumbers = (text: string): string => text.replace(MARKED, "$1").replaceAll(MARK, "");

/** A value of the library's, for the gate. */
export function revealNumbers<Value>(value: Value): Value {
  const text = JSON.stringify(value);
  return text?.includes(MARK) ? (parseExact(unmarkNumbers(text)) as Value) : value;
}

export const concealNumbers = <Value extends object>(value: Value): Value =>
  parseExact(stringifyExact(value), mark) as Value;
