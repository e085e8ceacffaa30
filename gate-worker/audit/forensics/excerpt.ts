import type { Json } from "../../../flow/json.ts";
import { formatAmount, parseAmount } from "../../../flow/types/amount.ts";
import type { Pace } from "../../../ledger/log.ts";
import type { Span } from "../text/characters.ts";
import { locateAll } from "../text/locate-all.ts";

/** A part of a text, with the place where a value stands in it. */
export interface Excerpt {
  readonly before: string;
  readonly found: string;
  readonly after: string;
}

export function contentToText(content: Json): string {
  if (typeof content === "string") return content;
  const amount = parseAmount(content);
  return amount ? formatAmount(amount) : JSON.stringify(content, null, 1);
}

function cutOut(text: string, span: Span, around: number): Excerpt {
  const [start, end] = [Math.max(0, span.from - around), span.to + around];
  return {
    before: (start > 0 ? "…" : "") + text.slice(start, span.from).toWellFormed(),
    found: text.slice(span.from, span.to),
    after: text.slice(span.to, end).toWellFormed() + (end < text.length ? "…" : ""),
  };
}

/** Where each value first stands in a text, in any spelling, with `around` characters on each side. */
export async function findExcerpts(text: string, values: readonly Json[], around: number, pace: Pace) {
  return (await locateAll(text, values, pace)).map((span) => span && cutOut(text, span, around));
}
