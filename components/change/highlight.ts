import { KEYWORDS } from "../../flow/policy/syntax/tokens.ts";

const LOOKS = ["text-muted italic", "text-ok", "font-semibold text-danger", "font-medium text-accent"];

/** For colour only: a comment, a string, what marks danger, and a keyword. The parser alone says what a text means. */
export const POLICY_TOKEN = new RegExp(
  String.raw`(#.*)|("(?:[^"\\]|\\.)*")|(?<![\w.-])(?:(untrusted|critical|deny)|(${KEYWORDS.join("|")}))(?![\w.:?-])`,
  "g",
);

export const highlightClass = (match: RegExpMatchArray): string =>
  LOOKS.find((_, group) => match[group + 1] !== undefined) ?? "";

/** A line in pieces, each with where it starts and its classes. */
export function highlightLine(line: string): { start: number; text: string; look: string }[] {
  const pieces = [];
  let start = 0;
  for (const match of line.matchAll(POLICY_TOKEN)) {
    pieces.push(
      { start, text: line.slice(start, match.index), look: "" },
      { start: match.index, text: match[0], look: highlightClass(match) },
    );
    start = match.index + match[0].length;
  }
  return [...pieces, { start, text: line.slice(start), look: "" }].filter(({ text }) => text !== "");
}
