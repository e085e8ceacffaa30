import { randomInt } from "node:crypto";
import { assumeEvent } from "../../../../flow/events/event.ts";
import { OPERATIONS } from "../../../../flow/events/streams.ts";
import { isLedgerError } from "../../../../ledger/format/error.ts";
import type { Services } from "../../../core/index.ts";
import { createPacer, type Pace } from "../../pacer.ts";
import { joinRanges, listGaps, type Range } from "../../ranges.ts";
import { listMadeSince } from "../../reports/history.ts";
import { type Directory, readDirectory, replaceDirectory, type StoredDirectory } from "./directory.ts";
import { LONGEST_SEGMENT, Postings, readOffset } from "./postings.ts";
import { readSegment, removeAbandoned, removeSegment, type Segment, writeSegment } from "./segments.ts";

/** 8 MB, which bounds the memory that indexing takes, and what an erasure rewrites for one place. */
const MOST_POSTINGS = 2 ** 20;
const EVENTS_A_PAGE = 128;
/** Ranges that are closer than this are read as one. */
const NEAR = 64;

type Current = StoredDirectory & { readonly directory: Directory };

async function listErased({ log }: Services, since: number, pace: Pace): Promise<Range[]> {
  const erased: Range[][] = [];
  for (let before: number | undefined, isDone = false; !isDone; await pace()) {
    const page = (await log.streamTail(OPERATIONS, EVENTS_A_PAGE, before)).map(assumeEvent);
    const spans = page.flatMap(({ index, type, body }) =>
      type === "content.erased" && index >= since ? body.events : [],
    );
    erased.push(
      joinRanges(
        spans.map(([first, last]) => ({ first, until: last + 1 })),
        NEAR,
      ),
    );
    before = page[0]?.index;
    isDone = !page[0]?.seq || page[0].index <= since;
  }
  return joinRanges(erased.flat(), NEAR);
}

/** The same segment, with the rows that lost content indexed from what is left. Nothing if it is damaged. */
async function rewrite(services: Services, seed: number, segment: Segment, erased: readonly Range[], pace: Pace) {
  const { first: start, until: end } = segment;
  const [old, isStart, isStale] = [[] as number[], new Uint8Array(end - start), new Uint8Array(end - start)];
  function take(posting: number): void {
    old.push(posting);
    isStart[readOffset(posting)] = 1;
  }
  if (!(await readSegment(services, segment, take, pace))) return undefined;
  // An event's content is in the row of its write, which may begin earlier.
  const widen = ({ first, until }: Range) => ({
    first: start + Math.max(0, isStart.lastIndexOf(1, Math.max(0, first - start - 1))),
    until: Math.min(until, end),
  });
  const postings = new Postings(services, seed, start, pace);
  const stale = joinRanges(erased.map(widen), 0);
  const made = await listMadeSince(services, stale[0]?.first ?? end);
  for (const range of stale) isStale.fill(1, range.first - start, (await postings.read(range, made)) - start);
  for (const posting of old) if (!isStale[readOffset(posting)]) postings.all.push(posting);
  return writeSegment(services, segment, postings.all, pace);
}

/** Damage near an erased row must not keep its words in the index. A search reads a dropped segment's range in full. */
function dropIfDamaged(error: unknown): undefined {
  if (!isLedgerError(error, "tampered")) throw error;
}

/** Puts the next directory in place, and removes the segments of whichever of the two is not in force afterwards. */
async function commit(services: Services, stored: StoredDirectory, next: Directory, pace: Pace) {
  const replaced = await replaceDirectory(services, stored, next);
  const before = stored.directory?.segments ?? [];
  const [lost, kept] = replaced ? [before, new Set(next.segments)] : [next.segments, new Set(before)];
  for (const segment of lost) if (!kept.has(segment)) await removeSegment(services, segment, pace);
  return replaced;
}

/** Brings the directory to the head. Nothing, if someone else wrote it meanwhile. */
async function follow(services: Services, stored: StoredDirectory, pace: Pace): Promise<Current | undefined> {
  const { head } = stored;
  const { seed = randomInt(2 ** 32), segments: old = [] } = stored.directory ?? {};
  const erased = old.length > 0 ? await listErased(services, stored.directory?.head.size ?? 0, pace) : [];
  const segments: Segment[] = [];
  for (const segment of old) {
    const own = erased.filter(({ first, until }) => first < segment.until && until > segment.first);
    const next = own.length === 0 ? segment : await rewrite(services, seed, segment, own, pace).catch(dropIfDamaged);
    if (next) segments.push(next);
  }
  return commit(services, stored, { head, seed, segments }, pace);
}

/** When it returns, the index knows nothing of the content that has been erased or purged. */
export async function forgetErased(services: Services, pace = createPacer(services)): Promise<void> {
  const { size } = services.log.head;
  for (;;) {
    const stored = await readDirectory(services);
    const isCurrent = !stored.data || (stored.directory?.head.size ?? -1) >= size;
    if (isCurrent || (await follow(services, stored, pace))) return;
  }
}

/** Takes in the segments before it while they are not much larger, so that there are few, and each posting is seldom rewritten. */
async function absorb(
  services: Services,
  segments: readonly Segment[],
  range: Range,
  fresh: number[],
  most: number,
  pace: Pace,
) {
  let [first, postings] = [range.first, fresh];
  for (;;) {
    const last = segments.find(({ until }) => until === first);
    if (!last || last.postings > 2 * postings.length || last.postings + postings.length > most) break;
    if (range.until - last.first > LONGEST_SEGMENT) break;
    const earlier: number[] = [];
    if (!(await readSegment(services, last, (posting) => earlier.push(posting), pace))) break;
    for (const posting of postings) earlier.push(posting + first - last.first);
    [first, postings] = [last.first, earlier];
  }
  return writeSegment(services, { first, until: range.until }, postings, pace);
}

export interface Indexing {
  readonly signal?: AbortSignal | undefined;
  /** So many of the newest events may stay unindexed, since a search reads them in no time. */
  readonly mayLeave?: number;
  readonly mostPostings?: number;
}

/** Indexes all content that the index does not cover, and takes out what was erased. */
export async function indexSubjects(services: Services, indexing: Indexing = {}): Promise<void> {
  const { signal, mayLeave = 0, mostPostings = MOST_POSTINGS } = indexing;
  if (services.log.head.size <= mayLeave) return forgetErased(services);
  const pace = createPacer(services, signal);
  let current: Current | undefined;
  let made: Awaited<ReturnType<typeof listMadeSince>> | undefined;
  for (;;) {
    if (!current) made = undefined;
    current ??= await follow(services, await readDirectory(services), pace);
    if (!current) continue;
    const { head, seed, segments } = current.directory;
    const [gap] = listGaps(segments, head.size);
    if (!gap || gap.first >= head.size - mayLeave) return removeAbandoned(services, segments, pace);

    made ??= await listMadeSince(services, gap.first);
    const postings = new Postings(services, seed, gap.first, pace);
    const until = await postings.read(
      { ...gap, until: Math.min(gap.until, gap.first + LONGEST_SEGMENT) },
      made,
      mostPostings,
    );
    const added = await absorb(services, segments, { first: gap.first, until }, postings.all, mostPostings, pace);
    const next = [
      ...segments.filter((one) => one.until <= added.first),
      added,
      ...segments.filter((one) => one.first >= until),
    ];
    current = await commit(services, current, { head, seed, segments: next }, pace);
    // Each of these commits undoes the work of an erasure that is waiting to be forgotten, so that comes first.
    if ((await listErased(services, head.size, pace)).length > 0) current = undefined;
  }
}
