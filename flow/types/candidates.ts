import tlds from "tlds" with { type: "json" };
import { isList, isRecord, type Json } from "../json.ts";
import { LONGEST_IBAN } from "./iban.ts";
import { bare, listPhrases, listTokens, splitWords } from "./prose.ts";
import { listSlugs } from "./slug.ts";
import { hasScheme } from "./url.ts";
import type { ValueType } from "./value-type.ts";

const TOP_LEVEL_DOMAINS = new Set(tlds);

export const isText = (type: ValueType): boolean =>
  type.kind === "Text" || type.kind === "Enum" || type.kind === "Json";

/** The scalars and record keys. A record is there itself too, since an amount can be one. */
export function collectWholes(content: Json, wholes: Json[] = []): Json[] {
  if (isList(content)) {
    for (const element of content) collectWholes(element, wholes);
    return wholes;
  }
  wholes.push(content);
  if (isRecord(content)) {
    for (const name of Object.keys(content)) {
      wholes.push(name);
      collectWholes(content[name] as Json, wholes);
    }
  }
  return wholes;
}

/** The pieces of a text that could be a value of the type. */
export function candidatesIn(type: ValueType, text: string, singleWords: boolean): Iterable<string> {
  switch (type.kind) {
    case "Email":
      return listTokens(text, /@/);
    case "URL":
      return listTokens(text, /\.\S|:\//).filter((token) => hasScheme(token) || namesSite(token));
    case "IBAN":
      return /[A-Za-z]{2}\d{2}/.test(text) ? ibanCandidates(listTokens(text.replace(/:/g, " "), /./)) : [];
    case "Slug":
      return listSlugs(text);
    case "Amount":
      // In prose only capitals make a currency, or "pay 12.50" would be an amount.
      return splitWords(text)
        .flatMap((word, at, words) => [bare(word), bare(`${word} ${words[at + 1] ?? ""}`)])
        .filter((candidate) => /[A-Z]{3}/.test(candidate));
    default:
      return isText(type) ? listPhrases(text, singleWords) : splitWords(text).map(bare);
  }
}

/** `notes.txt` has the shape of a host, and is none. */
function namesSite(token: string): boolean {
  const labels = (token.split(/[/?#:]/, 1)[0] ?? "").toLowerCase().split(".");
  return labels.length > 1 && (labels[0] === "www" || TOP_LEVEL_DOMAINS.has(labels.at(-1) ?? ""));
}

/** Every run of whole tokens that starts as an IBAN does. The country's length picks at most one of them. */
function* ibanCandidates(tokens: readonly string[]): Generator<string> {
  for (const [start, first] of tokens.entries()) {
    if (!/^[A-Za-z]{2}\d{2}/.test(first)) continue;
    let joined = "";
    for (const token of tokens.slice(start, start + LONGEST_IBAN)) {
      joined += token;
      if (joined.length > LONGEST_IBAN) break;
      yield joined;
    }
  }
}
