import { createToken, type IToken, Lexer, type TokenType } from "chevrotain";
import type { TextPosition } from "../problem.ts";

const token = (name: string, label: string, pattern: RegExp | string, ...categories: TokenType[]) =>
  createToken({ name, label, pattern, categories, line_breaks: false });
const category = (name: string, label: string) => createToken({ name, label, pattern: Lexer.NA });
const mark = (name: string, text: string) => token(name, `\`${text}\``, text);

/** No word is reserved: every keyword is a name too, since tools are named by others. */
export const Name = category("Name", "a name");
export const Word = token("Word", "a name", /[A-Za-z_]\w*(?:-\w+)*/, Name);
/** The closing quote is checked by the parser, which can say that it is missing. */
export const Quoted = token("Quoted", "text in double quotes", /"(?:[^"\\\r\n]|\\.)*"?/, Name);

export const Integrity = category("Integrity", "`trusted` or `untrusted`");
export const Level = category("Level", "`public`, `internal`, `confidential` or `secret`");
export const FormatName = category("FormatName", "`text`, `json` or `yaml`");
export const Kind = category("Kind", "`bash`, `repl`, `write`, `edit` or `subagent`");
export const Truth = category("Truth", "`true` or `false`");

const keywords: TokenType[] = [];

function keyword(word: string, ...categories: TokenType[]): TokenType {
  const label = `\`${word}\``;
  const type = createToken({
    name: `_${word}`,
    label,
    pattern: word,
    longer_alt: Word,
    categories: [Name, ...categories],
  });
  keywords.push(type);
  return type;
}

for (const word of ["trusted", "endorsed", "untrusted"]) keyword(word, Integrity);
for (const word of ["public", "internal", "confidential", "secret"]) keyword(word, Level);
for (const word of ["text", "json", "yaml"]) keyword(word, FormatName);
for (const word of ["bash", "repl", "write", "edit", "subagent"]) keyword(word, Kind);
for (const word of ["true", "false"]) keyword(word, Truth);

// biome-ignore format: grouped by where they stand
const GRAMMAR_WORDS = [
  "source", "list", "tool", "allow", "deny", "endorse", "release", "approve", "limit",
  "critical", "writable", "pinned", "lookup", "is", "up", "to", "returns", "errors",
  "Text", "Int", "Enum", "List",
  "when", "as", "one", "of", "and", "or", "not", "no", "in", "links", "domain", "length",
  "by", "within", "passkey", "only", "confirm", "showing", "bits", "per", "element", "run",
] as const;

/** Older policies have these where only a plain word can stand, so they count as one too. */
// biome-ignore format: grouped by where they stand
const LATER_WORDS = [
  "once", "require", "before", "with", "sum", "count", "from", "lists",
  "some", "has", "readers", "recipients", "after",
  "feed", "may", "add", "remove", "rows", "change", "propose",
] as const;

export const K = Object.fromEntries([
  ...GRAMMAR_WORDS.map((word) => [word, keyword(word)]),
  ...LATER_WORDS.map((word) => [word, keyword(word, Word)]),
]) as Record<(typeof GRAMMAR_WORDS | typeof LATER_WORDS)[number], TokenType>;

export const KEYWORDS = keywords.map((type) => String(type.PATTERN));

export const Day = token("Day", "a date", /\d{4}-\d{2}-\d{2}/);
export const Duration = token("Duration", "a time such as `30m`, `4h` or `2d`", /\d+[smhd]\b/);
export const Numeral = token("Numeral", "a number", /-?\d+(?:\.\d+)?/);
export const Comparison = token("Comparison", "a comparison such as `<=`", /[<>=!]=|[<>]/);

export const M = {
  flows: mark("Flows", "->"),
  unchanged: mark("Unchanged", "~>"),
  range: mark("Range", ".."),
  dot: mark("Dot", "."),
  comma: mark("Comma", ","),
  colon: mark("Colon", ":"),
  star: mark("Star", "*"),
  question: mark("Question", "?"),
  open: mark("Open", "("),
  close: mark("Close", ")"),
  openBrace: mark("OpenBrace", "{"),
  closeBrace: mark("CloseBrace", "}"),
  openBracket: mark("OpenBracket", "["),
  closeBracket: mark("CloseBracket", "]"),
};

export const TOKENS = [
  createToken({ name: "Space", pattern: /\s+/, group: Lexer.SKIPPED, line_breaks: true }),
  createToken({ name: "Comment", pattern: /#[^\r\n]*/, group: Lexer.SKIPPED, line_breaks: false }),
  // Longest first, or `to` would claim the start of `tool`.
  ...keywords.toSorted((a, b) => b.name.length - a.name.length),
  ...[Word, Quoted, Day, Duration, Numeral, ...Object.values(M), Comparison],
  // Anything else is a token too, so that the parser can say what it expected there.
  token("Stray", "another character", /[\ud800-\udbff][\udc00-\udfff]|\S/),
  ...[Name, Integrity, Level, FormatName, Kind, Truth],
];

export const tokenPosition = (token: IToken): TextPosition => ({
  line: token.startLine ?? 1,
  column: token.startColumn ?? 1,
});
