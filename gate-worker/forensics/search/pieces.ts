import { getCountrySpecifications } from "ibantools";
import tlds from "tlds" with { type: "json" };
import { type Amount, parseAmount } from "../../../flow/types/amount.ts";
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

export function* ibansIn(text: string): Generator<string | undefined> {
  for (const { index } of text.matchAll(IBAN_START)) {
    const compact = text.slice(index, index + 3 * LONGEST_IBAN).replace(IBAN_GAPS, "");
    const length = COUNTRIES[compact.slice(0, 2).toUpperCase()]?.chars;
    yield length ? normalIban(compact.slice(0, length)) : undefined;
  }
}

export function* emailsIn(text: string): Generator<string | undefined> {
  if (!text.includes("@")) return;
  for (const [found] of text.matchAll(EMAIL)) yield normalEmail(bare(found));
}

export function* linksIn(text: string): Generator<URL | undefined> {
  for (const [found] of text.matchAll(LINK)) {
    const url = parseUrl(bareLink(found));
    // `notes.txt` has the shape of a host, and is none.
    const isSite =
      hasScheme(found) || /^www\./i.test(found) || TOP_LEVEL_DOMAINS.has(url?.hostname.split(".").at(-1) ?? "");
    yield isSite ? url : undefined;
  }
}

export function* amountsIn(text: string): Generator<Amount | undefined> {
  for (const [found] of text.matchAll(AMOUNT)) yield parseAmount(found);
}

/** Words with a digit in them, such as an invoice's number or a bank's reference. */
export function* codesIn(text: string): Generator<string> {
  for (const [found] of text.matchAll(CODE)) yield found;
}

export const isCode = (text: string): boolean => codesIn(text).next().value === text;

/** What follows `name:` on a line, as in YAML or a mail's header. */
export function* fieldValuesIn(text: string): Generator<string> {
  for (const [, value = ""] of text.matchAll(FIELD)) yield value.trim().replace(/^(["'])(.*)\1$/, "$2");
}
