import { closest, distance } from "fastest-levenshtein";
import { Refusal } from "../../../../flow/refusal.ts";

const MOST_LISTED = 24;
const either = new Intl.ListFormat("en", { type: "disjunction" });

/** Names what was not understood, with the nearest spelling or else all the choices. */
export function unknown(what: string, text: string, choices: readonly string[]): Refusal {
  const shown = text.slice(0, 60);
  const nearest = choices.length > 0 ? closest(shown, [...choices]) : undefined;
  const isNear = nearest !== undefined && distance(shown, nearest) <= Math.max(1, shown.length / 3);
  const listed = choices.length > 0 && choices.length <= MOST_LISTED ? ` Use ${either.format(choices)}.` : "";
  return new Refusal("invalid", `There is no ${what} "${shown}".${isNear ? ` Did you mean ${nearest}?` : listed}`);
}
