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
