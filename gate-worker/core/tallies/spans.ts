import { type Change, isFailure } from "./changes.ts";

// A counter's calls form a tree in the order of time, so a window of any length is summed from a few records.

/** One call, at height 0. Above that it stands for a run of spans, which are kept in a record of their own. */
export type Span = readonly [firstCall: number, from: number, to: number, units: string, height: number];

/** Gives the spans that are stored under a name. A counter's newest are under its token. */
export type ReadSpans = (name: string) => readonly Span[];

const SPANS_PER_RECORD = 32;

const nameParts = (token: string, [firstCall, , , , height]: Span): string => `${token} ${height} ${firstCall}`;

const sumsByRecord = new WeakMap<readonly Span[], bigint[]>();

/** The units of a record's spans from this place on. A record that has been read never changes. */
function sumFrom(spans: readonly Span[], place: number): bigint {
  let sums = sumsByRecord.get(spans);
  if (!sums) {
    let sum = 0n;
    sums = spans
      .toReversed()
      .map((span) => (sum += BigInt(span[3])))
      .reverse();
    sumsByRecord.set(spans, sums);
  }
  return sums[place] ?? 0n;
}

export function sumSpans(read: ReadSpans, token: string, after: number, name = token): bigint {
  const spans = read(name);
  const place = spans.findIndex((span) => span[2] > after);
  const first = spans[place];
  if (!first) return 0n;
  // Only the first span that reaches into the window can begin before it.
  if (first[1] > after) return sumFrom(spans, place);
  return sumSpans(read, token, after, nameParts(token, first)) + sumFrom(spans, place + 1);
}

export function findLatest(
  read: ReadSpans,
  token: string,
  after: number,
  failed: ReadonlySet<number>,
  name = token,
): number | undefined {
  for (const span of read(name).toReversed()) {
    const [call, , to, units, height] = span;
    if (to <= after || units === "0") continue;
    const found = height === 0 ? call : findLatest(read, token, after, failed, nameParts(token, span));
    if (found !== undefined && !failed.has(found)) return found;
  }
  return undefined;
}

/** Returns the records that the changes alter, by name. */
export function applyChanges(read: ReadSpans, token: string, changes: readonly Change[]): Map<string, Span[]> {
  const written = new Map<string, Span[]>();
  function edit(name: string): Span[] {
    const spans = written.get(name) ?? [...read(name)];
    written.set(name, spans);
    return spans;
  }

  function add({ call, time, units }: Change): void {
    const spans = edit(token);
    spans.push([call, time, time, String(units), 0]);
    // Heights only fall along the record, so the newest are of one height if the oldest of them has it.
    for (let height = 0; spans.at(-SPANS_PER_RECORD)?.[4] === height; height++) {
      const parts = spans.splice(-SPANS_PER_RECORD);
      const [firstCall = call, from = time] = parts[0] ?? [];
      const whole: Span = [
        firstCall,
        from,
        time,
        String(parts.reduce((sum, part) => sum + BigInt(part[3]), 0n)),
        height + 1,
      ];
      written.set(nameParts(token, whole), parts);
      spans.push(whole);
    }
  }

  function subtract(change: Change, name: string): void {
    const spans = edit(name);
    const place = spans.findLastIndex(([firstCall]) => firstCall <= change.call);
    const span = spans[place];
    if (!span) return;
    const [firstCall, from, to, units, height] = span;
    spans[place] = [firstCall, from, to, String(BigInt(units) - change.units), height];
    if (height > 0) subtract(change, nameParts(token, span));
  }

  for (const change of changes) {
    if (isFailure(change)) subtract(change, token);
    else add(change);
  }
  return written;
}
