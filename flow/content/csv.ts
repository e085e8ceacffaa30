const MOST_QUOTES_PER_LINE = 2000;

/**
 * A CSV file as the parser is given it, with one kind of line break. After each quoted cell the parser looks for the
 * end of the line again, so a line of a million such cells would take minutes.
 */
export function plainCsv(text: string, refuse: (cause: string) => Error): string {
  const csv = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  let quotes = 0;
  for (const character of csv) {
    if (character === "\n") quotes = 0;
    if (character === '"' && ++quotes > MOST_QUOTES_PER_LINE) {
      throw refuse(`has a line with more than ${MOST_QUOTES_PER_LINE} quotation marks`);
    }
  }
  return csv;
}
