import { createRequire } from "node:module";
import { Font } from "@react-pdf/renderer";

/** DejaVu has the Latin, Greek and Cyrillic letters of every official language of the EU. */
export const FONT_FAMILY = "DejaVu Sans";

/** A longer word is given places to break, or it would run out of its column. */
const LONGEST_WORD = 28;
const BREAK_EVERY = /.{1,10}/gsu;

const fileOf = (face: string) => createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${face}.ttf`);

Font.register({
  family: FONT_FAMILY,
  fonts: [{ src: fileOf("DejaVuSansCondensed") }, { src: fileOf("DejaVuSansCondensed-Bold"), fontWeight: 700 }],
});
Font.registerHyphenationCallback((word) => (word.length > LONGEST_WORD && word.match(BREAK_EVERY)) || [word]);

/** Gives the way to make others' text printable: what is hidden, or what the font lacks, is shown by its code point. */
export async function loadPrintable(): Promise<(text: string) => string> {
  const regular = { fontFamily: FONT_FAMILY };
  await Font.load(regular);
  const { data: font } = Font.getFont(regular);
  const shown = (character: string) => {
    const code = character.codePointAt(0) ?? 0;
    const isVisible = !/\p{C}/u.test(character) && font?.hasGlyphForCodePoint(code);
    return isVisible ? character : `[U+${code.toString(16).toUpperCase().padStart(4, "0")}]`;
  };
  return (text) =>
    text
      .normalize("NFC")
      .replace(/[\t-\r \u2028\u2029]+/g, " ")
      .replace(/[^ -~]/gu, shown);
}
