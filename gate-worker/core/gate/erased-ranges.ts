/** The events that lost content, as `content.erased` names them: in order, and with both their ends. */
export type ErasedRanges = readonly (readonly [number, number])[];

export function isErased(ranges: ErasedRanges, index: number): boolean {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const [first, last] = ranges[middle] as [number, number];
    if (index < first) high = middle;
    else if (index > last) low = middle + 1;
    else return true;
  }
  return false;
}

/** `events` are in order. A purge ends before any open run begins, which is seen without looking at each event. */
export function isAnyErased(ranges: ErasedRanges, events: readonly { readonly index: number }[]): boolean {
  if ((ranges.at(-1)?.[1] ?? -1) < (events[0]?.index ?? 0)) return false;
  return events.some(({ index }) => isErased(ranges, index));
}
