/** Characters kept on each side, so that the mark is in sight without scrolling. */
const AROUND = 400;
/** A longer value is a text of its own, and no literal to look for. */
const LONGEST_SOUGHT = 300;

const escaped = (character: string) => character.replace(/[$()*+./?[\\\]^{|}]/, "\\$&");

/** Where a literal stands in a text, whatever its spaces and letter case. */
export function excerptAround(
  text: string,
  sought: string,
): { before: string; found: string; after: string } | undefined {
  const characters = [...sought.replace(/\s/g, "")];
  if (characters.length === 0 || characters.length > LONGEST_SOUGHT) return undefined;
  const match = new RegExp(characters.map(escaped).join("\\s{0,4}"), "iu").exec(text);
  if (!match) return undefined;
  const end = match.index + match[0].length;
  const before = text.slice(Math.max(0, match.index - AROUND), match.index).toWellFormed();
  const after = text.slice(end, end + AROUND).toWellFormed();
  return {
    before: match.index > AROUND ? `…${before}` : before,
    found: match[0],
    after: end + AROUND < text.length ? `${after}…` : after,
  };
}
