import { Refusal } from "../../../flow/refusal.ts";

const MAX_IDENTIFIERS = 20;
const LONGEST = 256;
const SHORTEST = 3;

/** An account or phone number is grouped in many ways. A shorter number would be found in any amount. */
const REGROUPED_FROM = 8;

const WORD = /[\p{L}\p{N}]+/gu;
const BETWEEN = "[^\\p{L}\\p{N}]";

/** Between two fields of a record, as in "first_name": "Ada", "last_name": "Byron". */
const NEXT_NAME_FIELD = `${BETWEEN}{1,8}[a-z_]{0,12}name${BETWEEN}{1,8}`;

/** Holds if, for one of the alternatives, each of its clauses has a key that is there. */
export type Clues<Key = string> = readonly (readonly (readonly Key[])[])[];

export interface DataSubject {
  readonly identifiers: readonly string[];
  /** They hold of the `listKeys` of all content that the subject is in, and of little other content. */
  readonly clues: Clues;
  isIn(content: unknown): boolean;
}

/** Without case, accents or invisible characters. */
function folded(text: string): string {
  const plain = /[^ -~]/.test(text) ? text.normalize("NFKD").replace(/[\p{M}\p{DI}]/gu, "") : text;
  return plain
    .toLowerCase()
    .replaceAll("ß", "ss")
    .replaceAll("ς", "σ")
    .replace(/\s{2,}/g, " ");
}

/** A tool's result is often JSON or a URL inside a string, in which letters are escaped. */
function readingsOf(content: unknown): string[] {
  const text = typeof content === "string" ? content : JSON.stringify(content);
  if (!/[\\%]/.test(text)) return [text];
  const unescaped = text
    .replace(/\\{1,8}u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\{1,8}[nrt]/g, " ")
    .replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
  return [text, unescaped];
}

/** In a text without its gaps: a digit that is too far from the end of an identifier to be among its last characters. */
const EARLY_DIGIT = new RegExp(`\\d\\D{${REGROUPED_FROM}}`, "g");

/**
 * The keys by which content is indexed, with repeats: its words, and for numbers, whose groups can be any, the last
 * characters up to the end of each word. When this or a pattern changes, raise the version of the index.
 */
export function* listKeys(content: unknown): Generator<string> {
  for (const reading of readingsOf(content)) {
    let end = "";
    for (const [word] of folded(reading).matchAll(WORD)) {
      yield word;
      const joined = end + word;
      end = joined.slice(-REGROUPED_FROM);
      if (!/\d/.test(joined)) continue;
      if (end.length === REGROUPED_FROM && /\d/.test(end)) yield `#${end}`;
      for (const early of joined.match(EARLY_DIGIT) ?? []) yield `#${early}`;
    }
  }
}

function findNumberKey(letters: string): string {
  const end = letters.slice(-REGROUPED_FROM);
  return `#${/\d/.test(end) ? end : letters.match(EARLY_DIGIT)?.at(-1)}`;
}

/** Words can be run together, so the first word of a match is any start of them, and the last any end. */
const listEnds = (words: readonly string[]) => [
  words.map((_, last) => words.slice(0, last + 1).join("")),
  words.map((_, first) => words.slice(first).join("")),
];

function parseIdentifier(identifier: string): { pattern: string; clues: Clues } {
  const text = folded(identifier);
  const words = text.match(WORD) ?? [];
  const letters = [...words.join("")];
  if (letters.length < SHORTEST || identifier.length > LONGEST) {
    throw new Refusal(
      "invalid",
      `An identifier has at least ${SHORTEST} letters or digits, and at most ${LONGEST} characters.`,
    );
  }
  if (/^\S+@\S+$/.test(text)) {
    const address = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const pattern = `(?<![\\p{L}\\p{N}][._+-])${address}(?![.-][\\p{L}\\p{N}])`;
    return { pattern, clues: [words.map((word) => [word])] };
  }
  if (/\d/.test(text) && letters.length >= REGROUPED_FROM)
    return { pattern: letters.join(`${BETWEEN}{0,3}`), clues: [[[findNumberKey(words.join(""))]]] };
  const gap = `(?:${BETWEEN}{0,3}|${NEXT_NAME_FIELD})`;
  const surnameFirst = [...words.slice(-1), ...words.slice(0, -1)];
  const orders = /\d/.test(text) ? [words] : [words, surnameFirst];
  return { pattern: orders.map((order) => order.join(gap)).join("|"), clues: orders.map(listEnds) };
}

/** Finds any of a person's identifiers as whole words, however they are spaced, cased or accented. */
export function parseDataSubject(typed: readonly string[], most = MAX_IDENTIFIERS): DataSubject {
  const identifiers = [...new Set(typed.map((identifier) => identifier.trim()).filter(Boolean))];
  if (identifiers.length === 0 || identifiers.length > most) {
    throw new Refusal(
      "invalid",
      `Give 1 to ${MAX_IDENTIFIERS} identifiers, such as a name, an email address or an IBAN.`,
    );
  }
  const parsed = identifiers.map(parseIdentifier);
  const any = new RegExp(
    `(?<![\\p{L}\\p{N}])(?:${parsed.map(({ pattern }) => pattern).join("|")})(?![\\p{L}\\p{N}])`,
    "u",
  );
  return {
    identifiers,
    clues: parsed.flatMap(({ clues }) => clues),
    isIn: (content) => readingsOf(content).some((text) => any.test(folded(text))),
  };
}
