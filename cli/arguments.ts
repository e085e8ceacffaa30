import { Refusal } from "../flow/refusal.ts";

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Such as an event's number, by which a proposal, a hold and a version of a governed tree are known too. */
export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new Refusal("invalid", `"${text}" is not a whole number.`);
  return Number(text);
}
