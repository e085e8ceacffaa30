import { LRUCache } from "lru-cache";
import unhomoglyph from "unhomoglyph";
import { unicodeName } from "unicode-name";

/** A stretch of a text, in UTF-16 units. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface Oddity {
  readonly kind: "hidden" | "direction" | "look-alike";
  /** Such as `U+200B ZERO WIDTH SPACE`. */
  readonly name: string;
  readonly looksLike?: string;
  readonly count: number;
}

/** What in a text is not as it looks. */
export interface Characters {
  readonly oddities: readonly Oddity[];
  readonly lookAlikes: readonly Span[];
  /** What its tag characters spell: a model reads them, and a person sees nothing. */
  readonly spelled?: string | undefined;
}

const MOST_SPANS = 500;
const MOST_SPELLED = 1000;

/** One emoji selector after a picture is ordinary. */
const HIDDEN = /(?![\t\n\r]|(?<=\p{Emoji})\uFE0F)[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
const TAGS = /[\u{E0020}-\u{E007E}]/gu;
const TAG_OFFSET = 0xe0000;
const WORD = /[\p{L}\p{M}\p{N}\p{Default_Ignorable_Code_Point}]{1,200}/gu;
const BEYOND_ASCII = /(?!\p{Default_Ignorable_Code_Point})\P{ASCII}/gu;

const codeOf = (character: string) => character.codePointAt(0) ?? 0;
const nameOf = (character: string) =>
  `U+${codeOf(character).toString(16).toUpperCase().padStart(4, "0")} ${unicodeName(character) ?? ""}`.trim();

const likenesses = new LRUCache<string, string>({
  max: 10_000,
  memoMethod: (character) =>
    [character.normalize("NFKC"), unhomoglyph(character)].find((each) => /^[!-~]+$/.test(each)) ?? "",
});

/** The ASCII that a character can pass for, by the confusables of Unicode Technical Standard 39. */
const asciiLike = (character: string): string | undefined => likenesses.memo(character) || undefined;

/** Turkish and Danish letters are at home among ASCII ones, and so is a superscript. */
const isAtHome = (character: string) =>
  /\p{No}|[ºª]/u.test(character) || (/\p{Script=Latin}/u.test(character) && character.normalize("NFKC") === character);

/** In prose, a word in another script is ordinary, unless it is mixed with ASCII or wholly passes for it in Latin text. */
function* disguisedWords(text: string): Generator<RegExpExecArray> {
  const isLatin = text.replace(/[^a-z]+/gi, "").length > text.replace(/[\p{ASCII}\P{L}]+/gu, "").length;
  for (const word of text.matchAll(WORD)) {
    const foreign = word[0].match(BEYOND_ASCII);
    if (foreign && (/[a-z\d]/i.test(word[0]) || (isLatin && foreign.every(asciiLike)))) yield word;
  }
}

function* lookAlikesIn(text: string, isProse: boolean): Generator<[number, string]> {
  for (const { index, 0: stretch } of isProse ? disguisedWords(text) : [{ index: 0, 0: text }]) {
    for (const found of stretch.matchAll(BEYOND_ASCII)) {
      if (asciiLike(found[0]) && !(isProse && isAtHome(found[0]))) yield [index + found.index, found[0]];
    }
  }
}

function oddityOf(character: string, count: number): Oddity {
  const name = nameOf(character);
  if (/\p{Bidi_Control}/u.test(character)) return { kind: "direction", name, count };
  const looksLike = character.match(HIDDEN) ? undefined : asciiLike(character);
  return looksLike === undefined ? { kind: "hidden", name, count } : { kind: "look-alike", name, looksLike, count };
}

/** In an address or a number, which is not prose, every character that passes for ASCII is pointed out. */
export function inspectCharacters(text: string, isProse: boolean): Characters {
  const counts = new Map<string, number>();
  const count = (character: string) => counts.set(character, (counts.get(character) ?? 0) + 1);
  const lookAlikes: Span[] = [];
  for (const [from, character] of lookAlikesIn(text, isProse)) {
    count(character);
    if (lookAlikes.length < MOST_SPANS) lookAlikes.push({ from, to: from + character.length });
  }
  for (const [character] of text.replace(TAGS, "").matchAll(HIDDEN)) count(character);

  const tags = (text.match(TAGS) ?? []).slice(0, MOST_SPELLED);
  const spelled = tags.map((tag) => String.fromCodePoint(codeOf(tag) - TAG_OFFSET)).join("") || undefined;
  return { oddities: [...counts].map(([character, times]) => oddityOf(character, times)), lookAlikes, spelled };
}
