/** A value in a plain text: the key that all its spellings share, and where it stands. */
export interface Piece {
  readonly key: string;
  readonly from: number;
  readonly to: number;
}

/** A candidate that fails its check is an `undefined`, so that each step of a scan is a bounded amount of work. */
export type Pieces = Generator<Piece | undefined>;

/** A way to find values in a plain text. */
export interface Scan<Found = Piece> {
  /** Most texts lack something that the pattern needs, which is far quicker to see. */
  readonly needs: { test(text: string): boolean };
  readonly pattern: RegExp;
  read(match: RegExpExecArray): readonly (Found | undefined)[];
}

/** `matchAll` copies its pattern each time, which takes longer than scanning a short text. */
export function matchFrom({ needs, pattern }: Scan<unknown>, text: string, last?: RegExpExecArray) {
  if (!last && !needs.test(text)) return null;
  pattern.lastIndex = last ? last.index + last[0].length : 0;
  return pattern.exec(text);
}

export function* findAll<Found>(scans: readonly Scan<Found>[], text: string): Generator<Found | undefined> {
  for (const scan of scans)
    for (let match = matchFrom(scan, text); match; match = matchFrom(scan, text, match)) yield* scan.read(match);
}
