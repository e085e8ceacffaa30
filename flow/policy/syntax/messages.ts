import { EOF, type IParserErrorMessageProvider, type IToken, type TokenType, tokenLabel } from "chevrotain";

const LONGEST_QUOTE = 40;

const found = (token: IToken | undefined): string =>
  token === undefined || token.tokenType === EOF
    ? "the statement ends"
    : `found \`${token.image.slice(0, LONGEST_QUOTE)}\``;

function expected(paths: TokenType[][], actual: IToken | undefined, description?: string): string {
  const labels = new Set(paths.flatMap((path) => path.slice(0, 1).map(tokenLabel)));
  return `Expected ${description ?? [...labels].join(" or ")}, but ${found(actual)}.`;
}

export const MESSAGES: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: (error) => expected([[error.expected]], error.actual),
  buildNotAllInputParsedMessage: (error) => `Expected the statement to end, but ${found(error.firstRedundant)}.`,
  buildNoViableAltMessage: (error) =>
    expected(error.expectedPathsPerAlt.flat(), error.actual[0], error.customUserDescription),
  buildEarlyExitMessage: (error) =>
    expected(error.expectedIterationPaths, error.actual[0], error.customUserDescription),
};

/** One right statement of each kind, as the hint where there is no better one. */
export const EXAMPLES = new Map([
  ["source", "source user.prompt: trusted internal"],
  ["list", "list suppliers: trusted confidential { iban: IBAN, name: Text }"],
  ["tool", "tool pay(iban: IBAN critical, note?: Text) up to internal returns trusted internal"],
  ["allow", "allow any -> pay.amount when amount <= 500.00 EUR"],
  ["deny", "deny hr.records -> pay.*"],
  ["endorse", "endorse pay.iban as one of suppliers.iban"],
  ["release", "release reply.accepted as Bool"],
  ["approve", "approve pay.* by 2 of treasury within 4h"],
  ["limit", "limit sum of pay.amount to 20000.00 EUR per 24h by iban"],
  ["once", "once pay by iban, invoice within 400d"],
  ["require", "require check_invoice before pay with invoice"],
  ["feed", "feed suppliers may remove rows and change name"],
]);

export const TOO_NEW = [
  "The ledger's version of the rules does not have this form.",
  "Restart every server with this Flowledger, which adopts the newer rules.",
] as const;
