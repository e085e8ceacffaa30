import { parseContent } from "../../../flow/content/parse.ts";
import type { Json } from "../../../flow/json.ts";
import { amountKey, parseAmount } from "../../../flow/types/amount.ts";
import { collectWholes } from "../../../flow/types/candidates.ts";
import { normalEmail } from "../../../flow/types/email.ts";
import { normalIban } from "../../../flow/types/iban.ts";
import { bare } from "../../../flow/types/prose.ts";
import { normalised } from "../../../flow/types/unicode.ts";
import { parseUrl, urlKey } from "../../../flow/types/url.ts";
import { canonicalJson } from "../../../ledger/format/canonical-json.ts";
import { amountsIn, codesIn, emailsIn, fieldValuesIn, ibansIn, isCode, linksIn } from "./pieces.ts";

export type Kind = "iban" | "email" | "link" | "site" | "amount" | "code" | "text";

/** A value as it is searched for: its kind, its one spelling, and the keys under which the index may hold it. */
export interface Sought {
  readonly kind: Kind;
  readonly spelling: string;
  readonly keys: readonly string[];
}

/** A shorter text stands everywhere by chance. */
export const SHORTEST_TEXT = 3;

const DRAWS_NOTHING = /\p{Default_Ignorable_Code_Point}/gu;

/** Look-alike forms and characters that draw nothing must not hide a value. */
export const plain = (text: string) => normalised(text, "NFKC").replace(DRAWS_NOTHING, "");

/** A longer text is found only as it is written, since folding it would hold up the worker. */
const LONGEST_FOLDED = 65_536;

const folded = (text: string) =>
  text.length > LONGEST_FOLDED ? text.trim() : text.trim().replace(/\s+/g, " ").toLowerCase();

export const documentKey = (content: Json): string => `document ${canonicalJson(content)}`;

/** A site's name has a letter after a dot, unless it starts with a scheme or `www`. */
const MAY_HOLD_LINK = /\.[^\s\d]|:\/\/|www\./i;

const siteOf = (url: URL) => url.hostname.replace(/^www\./, "");

/** The keys of a scalar or a record. Most texts lack a character that a scan needs, which is far quicker to see. */
export function* keysOfWhole(whole: Json): Generator<string | undefined> {
  if (typeof whole !== "string" && typeof whole !== "number") {
    const amount = parseAmount(whole);
    yield amount && `amount ${amountKey(amount)}`;
    return;
  }
  const text = plain(String(whole));
  yield text.length >= SHORTEST_TEXT ? `text ${folded(text)}` : undefined;
  const hasDigit = /\d/.test(text);
  if (hasDigit) for (const iban of ibansIn(text)) yield iban && `iban ${iban}`;
  if (text.includes("@")) {
    for (const email of emailsIn(text)) {
      yield email && `email ${email}`;
      yield email && `site ${email.slice(email.lastIndexOf("@") + 1)}`;
    }
  }
  if (MAY_HOLD_LINK.test(text)) {
    for (const url of linksIn(text)) {
      yield url && `link ${urlKey(url)}`;
      yield url && `site ${siteOf(url)}`;
    }
  }
  if (hasDigit) {
    for (const amount of amountsIn(text)) yield amount && `amount ${amountKey(amount)}`;
    for (const code of codesIn(text)) yield `text ${code.toLowerCase()}`;
  }
  if (text.includes(": ")) {
    for (const piece of fieldValuesIn(text)) yield piece.length >= SHORTEST_TEXT ? `text ${folded(piece)}` : undefined;
  }
}

/** A text that is JSON is found as that text, and by what it holds. */
export function splitForIndex(content: Json): {
  readonly textKey: string | undefined;
  readonly wholes: readonly Json[];
} {
  const isJsonText = typeof content === "string" && /^\s{0,64}[[{]/.test(content);
  const parsed = isJsonText ? parseContent("json", content) : undefined;
  const textKey = parsed === undefined ? undefined : `text ${folded(plain(String(content)))}`;
  return { textKey, wholes: collectWholes(parsed ?? content) };
}

/**
 * Every key that content can be found by, with repeats. A candidate that proved to be none is an `undefined`,
 * so that whoever takes a bounded number of steps does a bounded amount of work.
 */
export function* listSearchKeys(content: Json): Generator<string | undefined> {
  const { textKey, wholes } = splitForIndex(content);
  yield textKey;
  for (const whole of wholes) yield* keysOfWhole(whole);
}

function typedAs(text: string): [Kind, string] | undefined {
  const iban = normalIban(text.replace(/^iban:?/i, "").replaceAll("-", ""));
  if (iban) return ["iban", iban];
  const email = normalEmail(text.replace(/^mailto:/i, ""));
  if (email) return ["email", email];
  const amount = parseAmount(text);
  if (amount && /\b[A-Z]{3}\b|\d\.\d/.test(text)) return ["amount", amountKey(amount)];
  const url = [...linksIn(text)].length === 1 ? parseUrl(text) : undefined;
  if (url) return urlKey(url) === url.host ? ["site", siteOf(url)] : ["link", urlKey(url)];
  return undefined;
}

export function parseSought(written: string): Sought {
  const text = plain(written).trim();
  const asText = `text ${folded(text)}`;
  const [kind, spelling] = typedAs(bare(text)) ?? [];
  if (kind && spelling) return { kind, spelling, keys: [`${kind} ${spelling}`, asText] };
  return { kind: isCode(text) ? "code" : "text", spelling: text, keys: [asText] };
}
