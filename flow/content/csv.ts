const MOST_QUOTES_PER_LINE = 2000;

/**
 * A CSV file as the parser is given it, with one kind of line break. After each quoted cell the parser looks for the
 * end of the line again, so a line of a million such cells would take minutes.
 */
export function plainCsv(text: string, refuse: (cause: string) => Error): string {
  const csv = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  let [quotes, lineEnd] = [0, -1];
  for (let at = csv.indexOf('"'); at >= 0; at = csv.indexOf('"', at + 1)) {
    if (at > lineEnd) {
      const next = csv.indexOf("\n", at);
      [quotes, lineEnd] = [0, next < 0 ? csv.length : next];
    }
    if (++quotes > MOST_QUOTES_PER_LINE)
      throw refuse(`has a line with more than ${MOST_QUOTES_PER_LINE} quotation marks`);
  }
  return csv;
}
