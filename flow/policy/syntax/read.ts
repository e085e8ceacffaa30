import { EOF, type IRecognitionException, type IToken, Lexer, tokenLabel, tokenMatcher } from "chevrotain";
import type { Rules } from "../../rules.ts";
import type { ValueType } from "../../types/value-type.ts";
import { didYouMean, type Problems } from "../problem.ts";
import { Grammar } from "./grammar.ts";
import { EXAMPLES } from "./messages.ts";
import { Duration, K, KEYWORDS, M, Name, Numeral, Quoted, TOKENS, tokenPosition, Word } from "./tokens.ts";
import type { StatementSyntax } from "./tree.ts";

export interface Written<Syntax = StatementSyntax> {
  readonly syntax: Syntax;
  readonly line: number;
  /** On one line and without comments. */
  readonly text: string;
}

type Tokens = [IToken, ...IToken[]];

/** The parser recurses once for each bracket. */
const DEEPEST_BRACKETS = 32;
const OPENING = new Set([M.open, M.openBrace, M.openBracket]);
const CLOSING = new Set([M.close, M.closeBrace, M.closeBracket]);
/** What follows one of these belongs to the same statement, even an argument named `source` at the start of a line. */
const UNFINISHED = new Set([M.comma, M.flows, M.unchanged, M.open, K.when, K.and, K.or, K.not, K.no, K.in, K.of]);
const LATER_STATEMENTS = new Set([K.once, K.require, K.feed]);

/** Built on first use, since most commands read no policy. */
let reader: { readonly lexer: Lexer; readonly grammar: Grammar } | undefined;

function readerOf() {
  reader ??= { lexer: new Lexer(TOKENS, { positionTracking: "onlyStart" }), grammar: new Grammar() };
  return reader;
}

/** A word that only a later version made a keyword is the plain name that it was. */
function tokenize(text: string, { keywords }: Rules): IToken[] {
  const later = new Set(KEYWORDS.filter((word) => !keywords.includes(word)));
  const asName = (token: IToken) => ({ ...token, tokenType: Word, tokenTypeIdx: Word.tokenTypeIdx ?? 0 });
  return readerOf()
    .lexer.tokenize(text)
    .tokens.map((token) => (later.has(token.image) ? asName(token) : token));
}

/** The statements that parse. Each is parsed alone, so that one slip does not hide the next. */
export function readStatements(text: string, problems: Problems, rules: Rules): Written[] {
  return splitStatements(tokenize(text, rules)).flatMap((tokens) => {
    const syntax = parse(tokens, (grammar) => grammar.statement(), problems, rules);
    return syntax ? { syntax, line: tokenPosition(tokens[0]).line, text: textOf(tokens) } : [];
  });
}

export function readType(text: string, problems: Problems, rules: Rules): ValueType | undefined {
  const [first, ...rest] = tokenize(text, rules);
  return first && parse([first, ...rest], (grammar) => grammar.type(), problems, rules);
}

function parse<Syntax>(
  tokens: Tokens,
  rule: (grammar: Grammar) => Syntax,
  problems: Problems,
  under: Rules,
): Syntax | undefined {
  const tooDeep = pastDeepestBracket(tokens);
  if (tooDeep) {
    return problems.add(
      tokenPosition(tooDeep),
      `Brackets nest more than ${DEEPEST_BRACKETS} deep.`,
      "Write it more simply.",
    );
  }
  const { grammar } = readerOf();
  grammar.problems = problems;
  grammar.under = under;
  grammar.takesMarks = false;
  grammar.input = tokens;
  const syntax = rule(grammar);
  const [error] = grammar.errors;
  if (error) report(error, tokens, problems);
  return error ? undefined : syntax;
}

function splitStatements(tokens: readonly IToken[]): Tokens[] {
  const statements: Tokens[] = [];
  for (const [at, token] of tokens.entries()) {
    const current = statements.at(-1);
    if (current && !startsStatement(tokens, token, at)) current.push(token);
    else statements.push([token]);
  }
  return statements;
}

/** An older policy may have `once` or `require` as a name on a line of its own, after a dot or `showing`. */
const awaitsName = (before: IToken, earlier: IToken | undefined): boolean =>
  before.tokenType === M.dot || (before.tokenType === K.showing && earlier?.tokenType === Quoted);

function startsStatement(tokens: readonly IToken[], token: IToken, at: number): boolean {
  const [earlier, before, after] = [tokens[at - 2], tokens[at - 1], tokens[at + 1]];
  if (token.tokenType === Word || !EXAMPLES.has(token.image)) return false;
  if (!before || before.startLine === token.startLine) return false;
  if (LATER_STATEMENTS.has(token.tokenType) && (!after || awaitsName(before, earlier))) return false;
  return !UNFINISHED.has(before.tokenType) && (!after || tokenMatcher(after, Name) || tokenMatcher(after, Numeral));
}

function pastDeepestBracket(tokens: Tokens): IToken | undefined {
  let depth = 0;
  return tokens.find(({ tokenType }) => {
    if (OPENING.has(tokenType)) depth++;
    if (CLOSING.has(tokenType)) depth--;
    return depth > DEEPEST_BRACKETS;
  });
}

const endOf = (token: IToken): number => token.startOffset + token.image.length;

function textOf(tokens: Tokens): string {
  const spaced = tokens.map((token, at) => {
    const before = tokens[at - 1];
    return before && endOf(before) < token.startOffset ? ` ${token.image}` : token.image;
  });
  return spaced.join("");
}

function report({ token, message }: IRecognitionException, tokens: Tokens, problems: Problems): void {
  const last = tokens.at(-1) ?? tokens[0];
  const end = { line: tokenPosition(last).line, column: tokenPosition(last).column + last.image.length };
  problems.add(token.tokenType === EOF ? end : tokenPosition(token), message, hintFor(token, tokens, message));
}

function hintFor(token: IToken, tokens: Tokens, message: string): string {
  const startsLine = tokens[tokens.indexOf(token) - 1]?.startLine !== token.startLine;
  if (EXAMPLES.has(token.image) && !startsLine) return "Start each statement on a line of its own.";
  if (/^['“”‘’]/.test(token.image)) return 'Write text in straight double quotes: "like this".';
  if (token.image === "/") return "A comment starts with `#`.";
  const before = tokens[tokens.indexOf(token) - 1];
  if (
    token.image === "," &&
    before?.tokenType === Numeral &&
    /^\d/.test(tokens[tokens.indexOf(token) + 1]?.image ?? "")
  )
    return "Write a number with a decimal point and no thousands separator: `20000.00`.";
  if (message.includes(tokenLabel(Duration)))
    return "Write a number and `s`, `m` (minutes), `h` or `d`, with no space. A day is `24h`, a month `31d` and a year `366d`.";
  const isWord = token.tokenType === Word;
  const inner = KEYWORDS.filter((word) => !EXAMPLES.has(word));
  const slip = isWord && ((startsLine && didYouMean(token.image, EXAMPLES.keys())) || didYouMean(token.image, inner));
  if (slip) return slip;
  if (/^[A-Z{]/.test(tokens[0].image) && token !== tokens[0]) return "For example: `List(Int(1..5))`";
  const isBudget = tokens[0].tokenType === K.limit && tokens[1]?.tokenType === Numeral;
  const example = isBudget ? "limit 64 bits per run" : EXAMPLES.get(tokens[0].image);
  return example
    ? `For example: \`${example}\``
    : `A statement starts with one of: ${[...EXAMPLES.keys()].join(", ")}.`;
}
