import { parseContent } from "../../../flow/content/parse.ts";
import type { Json } from "../../../flow/json.ts";
import { amountKey, parseAmount } from "../../../flow/types/amount.ts";
import { wholesOf } from "../../../flow/types/candidates.ts";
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
const plain = (text: string) => normalised(text, "NFKC").replace(DRAWS_NOTHING, "");

/** A longer text is found only as it is written, since folding it would hold up the worker. */
const LONGEST_FOLDED = 65_536;

const folded = (text: string) =>
  text.length > LONGEST_FOLDED ? text.trim() : text.trim().replace(/\s+/g, " ").toLowerCase();

export const documentKey = (content: Json): string => `document ${canonicalJson(content)}`;

const siteOf = (url: URL) => url.hostname.replace(/^www\./, "");

function* keysInText(text: string): Generator<string | undefined> {
  for (const iban of ibansIn(text)) yield iban && `iban ${iban}`;
  for (const email of emailsIn(text)) {
    yield email && `email ${email}`;
    yield email && `site ${email.slice(email.lastIndexOf("@") + 1)}`;
  }
  for (const url of linksIn(text)) {
    yield url && `link ${urlKey(url)}`;
    yield url && `site ${siteOf(url)}`;
  }
  for (const amount of amountsIn(text)) yield amount && `amount ${amountKey(amount)}`;
  for (const piece of codesIn(text)) yield piece && `text ${folded(piece)}`;
  for (const piece of fieldValuesIn(text)) yield piece.length >= SHORTEST_TEXT ? `text ${folded(piece)}` : undefined;
}

/**
 * Every key that content can be found by, with repeats. A candidate that proved to be none is an `undefined`,
 * so that whoever takes a bounded number of steps does a bounded amount of work.
 */
export function* keysOf(content: Json): Generator<string | undefined> {
  const isJsonText = typeof content === "string" && /^\s{0,64}[[{]/.test(content);
  const parsed = isJsonText ? parseContent("json", content) : undefined;
  if (parsed !== undefined) yield `text ${folded(plain(String(content)))}`;
  for (const whole of wholesOf(parsed ?? content)) {
    if (typeof whole === "string" || typeof whole === "number") {
      const text = plain(String(whole));
      yield text.length >= SHORTEST_TEXT ? `text ${folded(text)}` : undefined;
      yield* keysInText(text);
    } else {
      const amount = parseAmount(whole);
      yield amount && `amount ${amountKey(amount)}`;
    }
  }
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

export function soughtOf(written: string): Sought {
  const text = plain(written).trim();
  const asText = `text ${folded(text)}`;
  const [kind, spelling] = typedAs(bare(text)) ?? [];
  if (kind && spelling) return { kind, spelling, keys: [`${kind} ${spelling}`, asText] };
  return { kind: isCode(text) ? "code" : "text", spelling: text, keys: [asText] };
}
