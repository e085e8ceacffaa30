import { conform } from "./conform.ts";

/** Digits with or without letters, or a few capitals such as a bank's code, perhaps in brackets. */
const GROUP = String.raw`(?:[A-Za-z]{0,4}\d[A-Za-z\d]{0,15}|[A-Z]{1,4}|\(\d{1,6}\))`;
const GAP = String.raw`(?:[ \u00a0\u2009\u202f./\u2010-\u2013-]|(?<=\))| [/-] )`;
const MOST_GROUPS = 16;
const GROUPS = String.raw`\+?${GROUP}(?:${GAP}${GROUP}){1,${MOST_GROUPS}}`;
const WHOLE = new RegExp(`^${GROUPS}$`);
const IN_PROSE = new RegExp(
  String.raw`(?<![\p{L}\p{N}+]|[\p{L}\p{N}][.,/@_-])${GROUPS}(?![\p{L}\p{N}]|[.,/@_-][\p{L}\p{N}])`,
  "gu",
);

/** Fewer are more likely a few numbers in a row than one number in groups. */
const FEWEST_DIGITS = 7;
const LONGEST = 64;

export const mayBeGrouped = (text: string): boolean =>
  text.length <= LONGEST && text.replace(/\D/g, "").length >= FEWEST_DIGITS;

/** The signs and digits alone, which is what a tool that tidies a number keeps of it. */
export const withoutGaps = (text: string): string => text.replace(/[^+A-Za-z\d]/g, "");

/** `+49 30 23125-101` as `+493023125101`. Undefined for what is no number in groups: a word, a sum, a day. */
export function ungroup(text: string): string | undefined {
  if (!mayBeGrouped(text) || !WHOLE.test(text)) return undefined;
  const isDecimal = text.split(".").length === 2;
  return isDecimal || conform({ kind: "Date" }, text) !== undefined ? undefined : withoutGaps(text);
}

/** Each whole run of groups in prose, without its gaps. Capitals at either end may be part of it, or a word beside it. */
export function* listUngrouped(text: string): Generator<string> {
  for (const [run] of text.matchAll(IN_PROSE)) {
    for (const start of [run, run.replace(/^[A-Z]+\s/, ""), run.replace(/^(?:[A-Z]+\s)+/, "")]) {
      for (const spelling of [start, start.replace(/(?:\s[A-Z]+)+$/, "")]) {
        const joined = ungroup(spelling);
        if (joined !== undefined) yield joined;
      }
    }
  }
}
