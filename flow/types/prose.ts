import { LIMITS } from "../limits.ts";

const QUOTES = "\"'`“”„‘’«»";
const OPENING = `${QUOTES}([{<*`;
const CLOSING = `${QUOTES})]}>*.,;:!?`;

const WORDS_PER_PHRASE = 8;
const SPELLINGS_PER_PHRASE = 3;
/** Prose of more words than this could offer more phrases than the typed channel carries. */
export const MOST_WORDS_FOR_PHRASES = Math.floor(2 ** LIMITS.bitsPerElement / WORDS_PER_PHRASE / SPELLINGS_PER_PHRASE);

export const splitWords = (text: string): string[] => text.match(/\S+/g) ?? [];

/** Without the quotes, brackets and sentence marks around it. */
export function bare(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && OPENING.includes(text.charAt(start))) start++;
  while (start < end && CLOSING.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** What stands between the quotes of `'Done!',`, whose own punctuation belongs to it. */
function quoted(text: string): string | undefined {
  if (!QUOTES.includes(text.charAt(0))) return undefined;
  for (let end = text.length - 1; end > 0 && CLOSING.includes(text.charAt(end)); end--) {
    if (QUOTES.includes(text.charAt(end))) return text.slice(1, end);
  }
  return undefined;
}

/** Runs of whole words within a line: as written, bare, and out of their quotes. */
export function* listPhrases(text: string, singleWords: boolean): Generator<string> {
  const longest = singleWords ? 1 : WORDS_PER_PHRASE;
  for (const line of text.split("\n")) {
    const starts: number[] = [];
    for (const word of line.matchAll(/\S+/g)) {
      if (starts.push(word.index) > longest) starts.shift();
      for (const start of starts) {
        const phrase = line.slice(start, word.index + word[0].length);
        yield phrase;
        const stripped = bare(phrase);
        if (stripped === phrase) continue;
        yield stripped;
        yield quoted(phrase) ?? stripped;
      }
    }
  }
}

const CLOSED_BY: Record<string, string> = { '"': '"', "'": "'", "`": "`", "“": "”", "„": "“", "‘": "’", "«": "»" };

/** What directly follows each place where the words stand, in any case: a quotation, or else one word. */
export function* listValuesAfter(text: string, phrase: string): Generator<string> {
  const words = splitWords(phrase).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = new RegExp(
    String.raw`(?<![\p{L}\p{N}])${words.join(String.raw`\s+`)}:?[ \t]+(?=(\S[^\n]{0,255}))`,
    "giu",
  );
  for (const [, rest = ""] of text.matchAll(pattern)) {
    const closing = CLOSED_BY[rest.charAt(0)];
    const end = closing ? rest.indexOf(closing, 1) : -1;
    const [word = ""] = splitWords(rest);
    if (end > 0) yield rest.slice(1, end);
    else if (!closing) yield* [word, bare(word)];
  }
}

/** A link at the end of a sentence, keeping the bracket that closes one of its own. */
export function bareLink(text: string): string {
  const link = bare(text);
  const isOpen = link.lastIndexOf("(") > link.lastIndexOf(")");
  return isOpen && text.slice(text.lastIndexOf("(")).includes(")") ? `${link})` : link;
}

/** Cuts at what no address or link can hold: spaces, and the marks of HTML and Markdown. */
export const listSpans = (text: string): string[] => text.split(/[\s"<>]+|\]\(/);

/**
 * The places where an address, link or account number can stand. A link is never cut, whatever its path holds.
 * Only spans with a match of `holding` are looked at, which spares most words of a text.
 */
export function listTokens(text: string, holding: RegExp): string[] {
  if (!holding.test(text)) return [];
  return listSpans(text)
    .filter((span) => holding.test(span))
    .flatMap((span) => {
      if (span.includes("/")) return bareLink(span);
      return span
        .split(/[,;()[\]]|:(?!\d)/)
        .map(bare)
        .filter((token) => token !== "");
    });
}
