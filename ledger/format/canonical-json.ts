import canonicalize from "canonicalize";
import { LedgerError } from "./error.ts";

/** RFC 8785. Drops `undefined` members, and refuses NaN, infinities and lone surrogates. */
export function canonicalJson(value: unknown): string {
  let text: string | undefined;
  try {
    text = canonicalize(value);
  } catch (cause) {
    throw new LedgerError("malformed", `The value has no canonical JSON form: ${(cause as Error).message}.`, { cause });
  }
  if (text === undefined) throw new LedgerError("malformed", "The value has no JSON form.");
  return text;
}
