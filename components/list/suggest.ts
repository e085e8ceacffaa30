import { quoted } from "../../gate-worker/audit/browser.ts";
import type { Completion } from "../../gate-worker/audit/index.ts";

export interface Suggestion {
  readonly shown: string;
  readonly hint: string;
  /** The whole query once it is taken, and where the caret then stands. */
  readonly text: string;
  readonly caret: number;
  /** It ends a term, so the query can be run. */
  readonly isWhole: boolean;
}

const MOST_VALUES = 12;

/** A term runs to the next space outside quotes. Its last quote may still be open. */
const TERM = /(?:[^\s"]|"[^"]*"?)+/g;
const PARTS = /^(-?)(?:([^:"]+):((?:(?:"[^"]*"|[^",])*,)*))?(.*)$/s;

const holds = (text: string, typed: string) => text.toLowerCase().includes(typed);

/** What could complete the term at the caret: a field's name, or one of a field's values. */
export function suggest(text: string, caret: number, completions: readonly Completion[]): Suggestion[] {
  const term = [...text.matchAll(TERM)].find(({ index, 0: found }) => index <= caret && caret <= index + found.length);
  const start = term?.index ?? caret;
  const rest = text.slice(start + (term?.[0].length ?? 0)).trimStart();
  const [, sign = "", named, earlier = "", last = ""] = PARTS.exec(term?.[0] ?? "") ?? [];
  const typed = last.replaceAll('"', "").toLowerCase();

  function offer(shown: string, hint: string, written: string, isWhole: boolean): Suggestion {
    const head = `${text.slice(0, start)}${sign}${written}${isWhole ? " " : ""}`;
    return { shown, hint, isWhole, caret: head.length, text: isWhole || !rest ? head + rest : `${head} ${rest}` };
  }
  const valuesOf = ({ field, values }: Completion) =>
    values
      .filter(({ value, label }) => holds(label, typed) || value.toLowerCase().startsWith(typed))
      .map(({ value, label }) => offer(`${field}:${label}`, "", `${field}:${earlier}${quoted(value)}`, true));

  if (named !== undefined) {
    const completion = completions.find(({ field }) => field === named.toLowerCase());
    return completion ? valuesOf(completion).slice(0, MOST_VALUES) : [];
  }
  const fields = completions
    .filter(({ field }) => field.startsWith(typed))
    .map(({ field, title }) => offer(`${field}:`, title, `${field}:`, false));
  return typed ? [...fields, ...completions.flatMap(valuesOf).slice(0, MOST_VALUES)] : fields;
}
