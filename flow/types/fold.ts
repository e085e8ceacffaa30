import { mayBeGrouped } from "./groups.ts";
import { normalised } from "./unicode.ts";
import type { ValueType } from "./value-type.ts";

/** A tool may well take two spellings of such a value for the same. Any other type has one normal form. */
export const isFreeText = ({ kind }: ValueType): boolean => kind === "Text" || kind === "Json" || kind === "Slug";

/** It joins all that a relation or a match takes for the same text, and errs towards joining more. */
export function foldText(text: string): string {
  const bare = normalised(text, "NFKC").replace(/[\s\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, "");
  const folded = normalised(bare.toLowerCase().toUpperCase(), "NFKC").replace(/\p{Pd}/gu, "-");
  return mayBeGrouped(folded) ? folded.replace(/[./()-]/g, "") : folded;
}

/** For `once` and `limit … by`. A number such as `RE-2026/17` is retyped with any separators. `1-12` is not `11-2`, though. */
export function foldKey(text: string): string {
  const folded = foldText(text);
  const digits = folded.replace(/\D/g, "").length;
  if (digits === 0) return folded;
  return digits < 4
    ? folded.replace(/[./()_#-]+/g, "-").replace(/(?<!\d)-|-(?!\d)/g, "")
    : folded.replace(/[./()_#-]/g, "");
}
