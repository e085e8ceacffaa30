/** The events from `first` up to but not including `until`. */
export interface Range {
  readonly first: number;
  readonly until: number;
}

/** In order, and with those that are at most `gap` apart as one. */
export function joinRanges<Joined extends Range>(ranges: readonly Joined[], gap: number): Joined[] {
  const joined: Joined[] = [];
  for (const range of ranges.toSorted((one, other) => one.first - other.first)) {
    const last = joined.at(-1);
    if (last && range.first <= last.until + gap)
      joined[joined.length - 1] = { ...last, until: Math.max(last.until, range.until) };
    else joined.push(range);
  }
  return joined;
}

/** What these ranges, which are in order, leave of the first `size` events. */
export const listGaps = (ranges: readonly Range[], size: number): Range[] =>
  [...ranges, { first: size }]
    .map(({ first }, at) => ({ first: ranges[at - 1]?.until ?? 0, until: Math.min(first, size) }))
    .filter(({ first, until }) => first < until);
