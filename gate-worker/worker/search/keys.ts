import { parseContent } from "../../../flow/content/parse.ts";
import { getField, type Json } from "../../../flow/json.ts";
import { amountKey, parseAmount } from "../../../flow/types/amount.ts";
import { collectWholes } from "../../../flow/types/candidates.ts";
import { bare } from "../../../flow/types/prose.ts";
import { canonicalJson } from "../../../ledger/format/canonical-json.ts";
import { AMOUNTS, amountsIn, listAmountKeys, listCurrencies } from "./amounts.ts";
import { ADDRESSES, addressesIn, IBANS, ibansIn } from "./pieces.ts";
import { plain } from "./plain.ts";
import { findAll, matchFrom, type Piece, type Pieces, type Scan } from "./scan.ts";

export type Kind = "iban" | "email" | "link" | "site" | "amount" | "code" | "text";

/** A value as it is searched for: its kind, its one spelling, and the keys under which the index may hold it. */
export interface Sought {
  readonly kind: Kind;
  readonly spelling: string;
  readonly keys: readonly string[];
}

/** A shorter text stands everywhere by chance. */
export const SHORTEST_TEXT = 3;

/** A longer text is found only as it is written, since folding it would hold up the worker. */
const LONGEST_FOLDED = 65_536;

/** All white space but single spaces, so that most texts need no replacing. */
const ODD_SPACE = /\s{2,}|[^\S ]/g;

const folded = (text: string) =>
  text.length > LONGEST_FOLDED ? text.trim() : text.trim().replace(ODD_SPACE, " ").toLowerCase();

const keyOfText = (text: string) => (text.length >= SHORTEST_TEXT ? `text ${folded(text)}` : undefined);

export const documentKey = (content: Json): string => `document ${canonicalJson(content)}`;

/** Of what is no text or number, only an amount has a key. */
export function keyOfRecord(record: Json): string | undefined {
  const amount = getField(record, "currency") === undefined ? undefined : parseAmount(record);
  return amount && `amount ${amountKey(amount)}`;
}

type Keyed = Pick<Piece, "key">;

/** Words with a digit in them, such as an invoice's number or a bank's reference. */
const CODES: Scan<Keyed> = {
  needs: /\d/,
  pattern: /(?<![\w-])(?=[a-z_-]{0,63}\d)[\w-]{5,64}(?![\w-])/gi,
  read: (match) => [{ key: `text ${match[0].toLowerCase()}` }],
};

/** What follows `name:` on a line, as in YAML or a mail's header. */
const FIELDS: Scan<Keyed> = {
  needs: /: /,
  pattern: /^[ \t-]{0,32}[\w -]{1,40}: {1,8}(\S.{0,199})$/gm,
  read({ 1: value = "" }) {
    const key = keyOfText(value.trim().replace(/^(["'])(.*)\1$/, "$2"));
    return [key === undefined ? undefined : { key }];
  },
};

const SCANS: readonly Scan<Keyed>[] = [IBANS, ...ADDRESSES, AMOUNTS, CODES, FIELDS];

export const mayBeJson = (text: string): boolean => /^\s{0,64}[[{]/.test(text);

/** A text that is JSON is found as that text, and by what it holds. */
export function openJsonText(content: Json): { readonly key: string; readonly parsed: Json } | undefined {
  if (typeof content !== "string" || !mayBeJson(content)) return undefined;
  const parsed = parseContent("json", content);
  return parsed === undefined ? undefined : { key: `text ${folded(plain(content))}`, parsed };
}

/**
 * Every key that content can be found by, with repeats. A candidate that proved to be none is an `undefined`,
 * so that whoever takes a bounded number of steps does a bounded amount of work.
 */
export function* listSearchKeys(content: Json): Generator<string | undefined> {
  const json = openJsonText(content);
  yield json?.key;
  for (const whole of collectWholes(json?.parsed ?? content)) {
    if (typeof whole !== "string" && typeof whole !== "number") yield keyOfRecord(whole);
    else yield* scanText(String(whole));
  }
}

/** The same keys of one scalar, until there are more than `most`. A generator would take as long as the scans. */
export function listScalarKeys(scalar: string | number, most: number): (string | undefined)[] {
  const text = plain(String(scalar));
  const keys = [keyOfText(text)];
  for (const scan of SCANS) {
    for (let match = matchFrom(scan, text); match; match = matchFrom(scan, text, match)) {
      for (const found of scan.read(match)) keys.push(found?.key);
      if (keys.length > most) return keys;
    }
  }
  return keys;
}

/** The same keys of one text, a candidate at a time. */
export function* scanText(written: string): Generator<string | undefined> {
  const text = plain(written);
  yield keyOfText(text);
  for (const found of findAll(SCANS, text)) yield found?.key;
}

/** The longest link, with room for its gaps. */
const LONGEST_TYPED = 4096;

/** The piece that is all of the text. A value is read by the very scans that read documents, so the two agree. */
const findWhole = (pieces: Pieces, text: string): Piece[] =>
  [...pieces].filter((piece): piece is Piece => piece?.from === 0 && piece.to === text.length);

function readAmount(text: string): Sought | undefined {
  const exact = parseAmount(text);
  if (exact && /\b[A-Z]{3}\b|\d\.\d/.test(text))
    return { kind: "amount", spelling: amountKey(exact), keys: listAmountKeys(exact) };
  const figure = text.replace(/^(?:[A-Z]{3}|\p{Sc})\s?|\s?(?:[A-Z]{3}|\p{Sc})$/u, "");
  const piece = figure === text ? undefined : amountsIn(text).next().value;
  if (!piece || text.slice(piece.from, piece.to) !== figure) return undefined;
  const [, value = "", unit = ""] = piece.key.split(" ");
  const currencies = unit.length === 3 ? [unit] : listCurrencies(unit);
  const keys = currencies.flatMap((currency) => listAmountKeys({ value, currency }));
  return { kind: "amount", spelling: `${value} ${unit}`, keys: [...new Set([piece.key, ...keys])] };
}

function readTyped(text: string): Sought | undefined {
  const account = text.replace(/^iban:?\s*/i, "");
  const [iban] = findWhole(ibansIn(account), account);
  if (iban) return { kind: "iban", spelling: iban.key.slice(5), keys: [iban.key] };
  const address = text.replace(/^mailto:/i, "").replace(/^(?=\d{1,3}(?:\.\d{1,3}){3}(?:[:/]|$))/, "http://");
  const [first, site] = findWhole(addressesIn(address), address);
  if (!first) return readAmount(text);
  const [kind, spelling = ""] = first.key.split(" ");
  if (kind === "email") return { kind, spelling, keys: [first.key] };
  return site && !/[/?#]/.test(spelling)
    ? { kind: "site", spelling: site.key.slice(5), keys: [site.key] }
    : { kind: "link", spelling, keys: [first.key] };
}

export function parseSought(written: string): Sought {
  const text = plain(written).trim();
  const asText = `text ${folded(text)}`;
  const typed = text.length <= LONGEST_TYPED ? (readTyped(text) ?? readTyped(bare(text))) : undefined;
  if (typed) return { ...typed, keys: [...typed.keys, asText] };
  return { kind: matchFrom(CODES, text)?.[0] === text ? "code" : "text", spelling: text, keys: [asText] };
}
