import { Refusal } from "../../flow/refusal.ts";
import { isReason, LONGEST_REASON } from "../../flow/signing/reason.ts";

export function parseReason(text: string): string {
  if (isReason(text) && text.length <= LONGEST_REASON) return text.trim();
  throw new Refusal("invalid", `Give a reason, of up to ${LONGEST_REASON} characters.`);
}
