import { getCountrySpecifications } from "ibantools";
import tlds from "tlds" with { type: "json" };
import { normalEmail } from "../../../flow/types/email.ts";
import { LONGEST_IBAN, normalIban } from "../../../flow/types/iban.ts";
import { bare, bareLink } from "../../../flow/types/prose.ts";
import { hasScheme, parseUrl, urlKey } from "../../../flow/types/url.ts";
import { findAll, type Piece, type Pieces, type Scan } from "./scan.ts";

// What can be found inside a plain text. Each pattern starts only at the edge of a word and has bounded repeats,
// so a scan is linear in the length of the text.

const COUNTRIES = getCountrySpecifications();
const TOP_LEVEL_DOMAINS = new Set(tlds);

/** With the `>` of a quoted mail. */
const GAP = String.raw`[\s\u2010-\u2015\u2212·./_>-]`;
const IBAN_START = new RegExp(
  String.raw`(?:(?<![A-Za-z\d])|(?<=iban|IBAN|Iban)|(?=[A-Z]{2}\d\d))[A-Za-z]${GAP}{0,8}[A-Za-z]${GAP}{0,8}\d${GAP}{0,8}\d`,
  "g",
);
const IBAN_GAPS = new RegExp(GAP, "g");
const EMAIL = /(?<![\w.+'-])[\w.+'-]{1,64}@[\p{L}\p{N}.-]{1,253}/gu;
const LINK = /(?:https?:\/\/|(?<![\p{L}\p{N}@./_-])[\p{L}\p{N}-]{1,63}\.(?=[\p{L}\p{N}]))[^\s"<>\\|\]]{1,2048}/giu;
/** The last word of a line, and the first of the next. */
const WRAP = /(?<![^\s"<>])([^\s"<>]{1,512})(\r?\n[ \t>]{0,32})(?=([^\s"<>]{1,512}))/g;

function readIban({ input, index: from }: RegExpExecArray): Piece | undefined {
  const written = input.slice(from, from + 4 * LONGEST_IBAN);
  const compact = written.replace(IBAN_GAPS, "");
  const length = COUNTRIES[compact.slice(0, 2).toUpperCase()]?.chars;
  const iban = length ? normalIban(compact.slice(0, length)) : undefined;
  if (!iban) return undefined;
  let end = 0;
  for (const character of compact.slice(0, iban.length)) end = written.indexOf(character, end) + 1;
  return { key: `iban ${iban}`, from, to: from + end };
}

/** Norway's. */
const SHORTEST_IBAN = 15;

export const IBANS: Scan = {
  needs: { test: (text) => text.length >= SHORTEST_IBAN && /\d/.test(text) },
  pattern: IBAN_START,
  read: (match) => [readIban(match)],
};

export const ibansIn = (text: string): Pieces => findAll([IBANS], text);

const toPiece = (key: string, match: RegExpExecArray, written: string): Piece => {
  const from = match.index + match[0].indexOf(written);
  return { key, from, to: from + written.length };
};

function readEmail(match: RegExpExecArray): (Piece | undefined)[] {
  const written = bare(match[0]);
  const email = normalEmail(written);
  if (!email) return [undefined];
  const site = toPiece(`site ${email.slice(email.indexOf("@") + 1)}`, match, written.slice(written.indexOf("@") + 1));
  return [toPiece(`email ${email}`, match, written), site];
}

const readSite = (url: URL): string => url.hostname.replace(/^www\./, "");

function readLink(match: RegExpExecArray): (Piece | undefined)[] {
  const written = bareLink(match[0]);
  const url = parseUrl(written);
  // `notes.txt` has the shape of a host, and is none.
  const isSite =
    hasScheme(written) || /^www\./i.test(written) || TOP_LEVEL_DOMAINS.has(url?.hostname.split(".").at(-1) ?? "");
  if (!url || !isSite) return [undefined];
  return [toPiece(`link ${urlKey(url)}`, match, written), toPiece(`site ${readSite(url)}`, match, written)];
}

/** A site's name has a letter after a dot, unless it starts with a scheme or `www`. */
const MAY_HOLD_LINK = /\.[^\s\d]|:\/\/|www\./i;

const UNWRAPPED: readonly Scan[] = [
  { needs: /@/, pattern: EMAIL, read: readEmail },
  { needs: MAY_HOLD_LINK, pattern: LINK, read: readLink },
];

/** "Thanks.\nTo" is two sentences, and no site in Tonga. */
const MAY_BE_WRAPPED = /@|:\/\/|www\.|\.[a-z]+\//i;

function readWrapped({ 1: end = "", 2: gap = "", 3: start = "", index }: RegExpExecArray): (Piece | undefined)[] {
  if (!MAY_BE_WRAPPED.test(end + start)) return [];
  return Array.from(findAll(UNWRAPPED, end + start), (piece) => {
    const isWrapped = piece && piece.from < end.length && piece.to > end.length;
    return isWrapped ? { key: piece.key, from: index + piece.from, to: index + gap.length + piece.to } : undefined;
  });
}

/** Email addresses, links, and the sites of both. One that may go on in the next line is also read with that. */
export const ADDRESSES: readonly Scan[] = [
  ...UNWRAPPED,
  {
    needs: { test: (text) => text.includes("\n") && MAY_BE_WRAPPED.test(text.replace(/\r?\n[ \t>]*/g, "")) },
    pattern: WRAP,
    read: readWrapped,
  },
];

export const addressesIn = (text: string): Pieces => findAll(ADDRESSES, text);
