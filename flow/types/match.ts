import type { Json } from "../json.ts";
import { amountKey, parseAmount } from "./amount.ts";
import { candidatesIn, collectWholes, isText } from "./candidates.ts";
import { conform } from "./conform.ts";
import { bare, MOST_WORDS_FOR_PHRASES, splitWords } from "./prose.ts";
import { normalised } from "./unicode.ts";
import { parseUrl, urlKey } from "./url.ts";
import type { ValueType } from "./value-type.ts";
import { isWideInteger } from "./wide.ts";

/** As JSON writes a number, with no exponent: "007" is a code, not seven. */
const DECIMAL = /^-?(?:0|[1-9]\d{0,15})(?:\.\d{1,15})?$/;
/** String search stays linear only for short patterns, and the start of a key is mention enough. */
const LONGEST_PATTERN = 200;

/** The whole normalised value of a scalar. It depends on the type's kind alone, not on its bounds. */
export function matchKey(type: ValueType, content: Json): string | undefined {
  switch (type.kind) {
    case "Text":
    case "Enum":
    case "Json":
      if (typeof content === "number") return String(content);
      return typeof content === "string" ? normalised(content.trim(), "NFC") : undefined;
    case "Int":
    case "Number": {
      if (type.wide && isWideInteger(content)) return content;
      const number = typeof content === "string" && DECIMAL.test(content.trim()) ? Number(content) : content;
      return (type.kind === "Int" ? Number.isSafeInteger(number) : Number.isFinite(number))
        ? String(number)
        : undefined;
    }
    case "Amount": {
      const amount = parseAmount(content);
      return amount && amountKey(amount);
    }
    case "URL": {
      const url = typeof content === "string" ? parseUrl(content.trim()) : undefined;
      return url && urlKey(url);
    }
    case "List":
    case "Record":
      return undefined;
    default:
      return conform(type, content)?.toString();
  }
}

/** Every key that the content offers as the type, each once: its scalars, its record keys, and whole tokens of prose. */
export function keysIn(type: ValueType, content: Json): Iterable<string> {
  if (type.kind === "List") return keysIn(type.of, content);
  const wholes = collectWholes(content);
  const texts = wholes.filter((whole) => typeof whole === "string");
  const isLong = isText(type) && texts.reduce((sum, text) => sum + splitWords(text).length, 0) > MOST_WORDS_FOR_PHRASES;
  const keys = new Set<string>();
  const offer = (candidate: Json) => {
    const key = matchKey(type, candidate);
    if (key) keys.add(key);
  };
  wholes.forEach(offer);
  for (const text of texts) for (const candidate of candidatesIn(type, text, isLong)) offer(candidate);
  return keys;
}

/** Whether the content holds the key in any spelling or case. It errs towards yes, since a yes withholds a match. */
export function mentions(type: ValueType, key: string, content: Json): boolean {
  if (type.kind === "List") return mentions(type.of, key, content);
  const wanted = fold(key);
  const isNumber = DECIMAL.test(key);
  const isKey = (candidate: Json) => fold(matchKey(type, candidate) ?? "") === wanted;
  return collectWholes(content).some((whole) => {
    if (typeof whole !== "string") return isKey(whole);
    // A tool may well store "007" as 7.
    if (isNumber && splitWords(whole).some((word) => /\d/.test(word) && Number(bare(word)) === Number(key)))
      return true;
    if (isText(type) || isNumber) return holdsWords(fold(whole), wanted);
    if (type.kind === "Amount") return isKey(whole) || [...candidatesIn(type, whole.toUpperCase(), true)].some(isKey);
    // A tool may cut a text where a reader would not, and hand back a piece.
    const spellings = [whole, normalised(whole, "NFKC").replace(/[/\\=&|?#'`*]/g, " ")];
    return isKey(whole) || spellings.some((text) => [...candidatesIn(type, text, true)].some(isKey));
  });
}

const fold = (text: string): string => normalised(text, "NFKC").toLowerCase();

function holdsWords(text: string, phrase: string): boolean {
  const pattern = spaced(phrase);
  if (pattern.trim() === "") return text.includes(phrase.slice(0, LONGEST_PATTERN));
  return spaced(text).includes(pattern.slice(0, LONGEST_PATTERN));
}

/** Words between single spaces. A date, a time or a decimal stays one word. */
function spaced(text: string): string {
  const words = text.replace(/(?<=\d)[.:/-](?=\d)/g, "·").replace(/[^\p{L}\p{M}\p{N}·]+/gu, " ");
  return ` ${words.trim()} `;
}
