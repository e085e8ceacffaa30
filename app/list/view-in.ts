import { Refusal } from "../../flow/refusal.ts";
import { type Question, type Sampling, VIEWS, type View } from "../../gate-worker/audit/index.ts";
import { type Parameters, requireWholeNumber, textIn } from "../parameters.ts";
import type { Reading } from "../reader.ts";

// How an address, or a form, names a view.

export function viewIn(parameters: Parameters): View {
  const view = VIEWS.find((name) => name === textIn(parameters, "view"));
  if (!view) throw new Refusal("invalid", `A view is one of ${VIEWS.join(", ")}.`);
  return view;
}

export const questionIn = ({ timeZone }: Reading, parameters: Parameters): Question => ({
  query: textIn(parameters, "q"),
  timeZone,
  at: textIn(parameters, "at") || undefined,
});

/** What an address asks for, or else the default period. An empty `q` asks for all time, and so does a pin without one. */
export const queryIn = (parameters: Parameters, defaultPeriod: string): string =>
  parameters.q === undefined && parameters.at === undefined ? defaultPeriod : textIn(parameters, "q");

export function sampleIn(parameters: Parameters): Sampling | undefined {
  const [seed, by] = [textIn(parameters, "seed"), textIn(parameters, "by") || "row"];
  if (!seed) return undefined;
  if (by !== "row" && by !== "amount") throw new Refusal("invalid", "A sample is drawn by row or by amount.");
  return { seed, by, size: requireWholeNumber(textIn(parameters, "size"), "A sample's size") };
}

export const numberIn = (parameters: Parameters, name: string): number | undefined =>
  textIn(parameters, name) ? requireWholeNumber(textIn(parameters, name), `"${name}" in the address`) : undefined;
