import { getCountrySpecifications } from "ibantools";
import tlds from "tlds" with { type: "json" };
import { parseAmount } from "../../../flow/types/amount.ts";
import { normalEmail } from "../../../flow/types/email.ts";
import { LONGEST_IBAN, normalIban } from "../../../flow/types/iban.ts";
import { bare, bareLink } from "../../../flow/types/prose.ts";
import { hasScheme, parseUrl } from "../../../flow/types/url.ts";

// What can be found inside a document. Each pattern starts only at the edge of a word and has bounded repeats,
// so a scan is linear in the length of the text. A candidate that fails its check is yielded as `undefined`.

const COUNTRIES = getCountrySpecifications();
const TOP_LEVEL_DOMAINS = new Set(tlds);

const IBAN_START = /(?<![a-z\d])[a-z]\s{0,2}[a-z]\s{0,2}\d\s{0,2}\d/gi;
const IBAN_GAPS = /[\s-]/g;
const EMAIL = /(?<![\w.+'-])[\w.+'-]{1,64}@[\p{L}\p{N}.-]{1,253}/gu;
const LINK = /(?<![\p{L}\p{N}@./_-])(?:https?:\/\/|[\p{L}\p{N}-]{1,63}\.(?=[\p{L}\p{N}]))[^\s"<>\\|\]]{1,2048}/giu;
const AMOUNT = /(?<![\w.,])(?:\d{1,18}(?:\.\d{1,8})? ?[A-Z]{3}|[A-Z]{3} \d{1,18}(?:\.\d{1,8})?)(?!\w|[.,]\d)/g;
const CODE = /(?<![\w-])(?=[a-z_-]{0,63}\d)[\w-]{5,64}(?![\w-])/gi;
const FIELD = /^[ \t-]{0,32}[\w -]{1,40}: {1,8}(\S.{0,199})$/gm;

/** `matchAll` copies its pattern each time, which takes longer than scanning a short text. */
function matchFrom(pattern: RegExp, text: string, last?: RegExpExecArray): RegExpExecArray | null {
  pattern.lastIndex = last ? last.index + last[0].length : 0;
  return pattern.exec(text);
}

function* scan<Piece>(pattern: RegExp, text: string, read: (match: RegExpExecArray) => Piece): Generator<Piece> {
  for (let match = matchFrom(pattern, text); match; match = matchFrom(pattern, text, match)) yield read(match);
}

function ibanAt({ input, index }: RegExpExecArray): string | undefined {
  const compact = input.slice(index, index + 3 * LONGEST_IBAN).replace(IBAN_GAPS, "");
  const length = COUNTRIES[compact.slice(0, 2).toUpperCase()]?.chars;
  return length ? normalIban(compact.slice(0, length)) : undefined;
}

function linkAt([found]: RegExpExecArray): URL | undefined {
  const url = parseUrl(bareLink(found));
  // `notes.txt` has the shape of a host, and is none.
  const isSite =
    hasScheme(found) || /^www\./i.test(found) || TOP_LEVEL_DOMAINS.has(url?.hostname.split(".").at(-1) ?? "");
  return isSite ? url : undefined;
}

export const ibansIn = (text: string) => scan(IBAN_START, text, ibanAt);

export const emailsIn = (text: string) => scan(EMAIL, text, (match) => normalEmail(bare(match[0])));

export const linksIn = (text: string) => scan(LINK, text, linkAt);

export const amountsIn = (text: string) => scan(AMOUNT, text, (match) => parseAmount(match[0]));

/** Words with a digit in them, such as an invoice's number or a bank's reference. */
export const codesIn = (text: string) => scan(CODE, text, (match) => match[0]);

export const isCode = (text: string): boolean => codesIn(text).next().value === text;

/** What follows `name:` on a line, as in YAML or a mail's header. */
export const fieldValuesIn = (text: string) =>
  scan(FIELD, text, (match) => (match[1] ?? "").trim().replace(/^(["'])(.*)\1$/, "$2"));
