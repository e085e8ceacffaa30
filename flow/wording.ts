const numbers = new Intl.NumberFormat("en");
const both = new Intl.ListFormat("en-GB");

export const formatCount = (count: number): string => numbers.format(count);

/** "1 call", "3,192 calls". */
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

/** "a, b and c". */
export const listed = (items: Iterable<string>): string => both.format(items);

/** Others' text, with nothing in it that steers a terminal or turns a sentence around. */
export const printable = (text: string): string =>
  text.replace(/\p{C}/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));
