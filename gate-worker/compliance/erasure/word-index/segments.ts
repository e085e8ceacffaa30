import { randomBytes, randomInt } from "node:crypto";
import { and, between, eq } from "drizzle-orm";
import { subjectIndex } from "../../../../db/schema/subjects.ts";
import { ask } from "../../../../ledger/store/store.ts";
import { type Services, seal, unsealBytes } from "../../../core/index.ts";
import type { Pace } from "../../pacer.ts";
import type { Range } from "../../ranges.ts";
import { HASHES_A_BUCKET, readHash } from "./postings.ts";

/**
 * The postings of a range of the log, in buckets that never change. Every bucket has a row, even an empty one, so a
 * row that is missing is seen to be. Its key is only in the directory, so no row that outlives its entry can be read.
 */
export interface Segment extends Range {
  readonly id: number;
  readonly key: string;
  readonly postings: number;
}

const POSTINGS_A_BUCKET = 128;
const POSTING_BYTES = 8;
const BUCKETS_A_STEP = 64;
const POSTINGS_A_STEP = 16_384;

/** Ids rise with time, which tells an abandoned segment from one that is being written. */
const IDS_A_MS = 1000;
const ABANDONED_AFTER_MS = 3_600_000;

const countBuckets = ({ postings }: Segment) => Math.min(Math.floor(postings / POSTINGS_A_BUCKET) + 1, HASHES_A_BUCKET);

export const findBucket = (segment: Segment, hash: number): number =>
  Math.floor(hash / HASHES_A_BUCKET) % countBuckets(segment);

function* listSteps(segment: Segment): Generator<number[]> {
  for (let first = 0, count = countBuckets(segment); first < count; first += BUCKETS_A_STEP)
    yield Array.from({ length: Math.min(BUCKETS_A_STEP, count - first) }, (_, nth) => first + nth);
}

export async function writeSegment(
  { database }: Services,
  { first, until }: Range,
  postings: readonly number[],
  pace: Pace,
) {
  const key = randomBytes(32);
  const id = Date.now() * IDS_A_MS + randomInt(IDS_A_MS);
  const segment: Segment = { first, until, id, key: key.toString("base64"), postings: postings.length };
  const buckets = Array.from({ length: countBuckets(segment) }, (): number[] => []);
  for (let from = 0; from < postings.length; from += POSTINGS_A_STEP) {
    for (const posting of postings.slice(from, from + POSTINGS_A_STEP))
      buckets[findBucket(segment, readHash(posting))]?.push(posting);
    await pace();
  }
  for (const step of listSteps(segment)) {
    const rows = step.map((bucket) => {
      const held = buckets[bucket] ?? [];
      const plain = Buffer.alloc(held.length * POSTING_BYTES);
      for (const [nth, posting] of held.entries()) plain.writeDoubleLE(posting, nth * POSTING_BYTES);
      return { segment: id, bucket, data: seal(key, String(bucket), plain) };
    });
    await ask(database.drizzle.insert(subjectIndex).values(rows));
    await pace();
  }
  return segment;
}

export type Bucket = readonly number[] | "large" | "damaged";

/** In the order asked for. One of more than `mostBytes` is not fetched. */
export async function readBuckets(
  { database: { sql } }: Services,
  wanted: readonly { readonly segment: Segment; readonly bucket: number }[],
  mostBytes = 2 ** 30,
): Promise<Bucket[]> {
  if (wanted.length === 0) return [];
  // Raw, since Drizzle has no words for a join with arrays.
  const rows = await ask(sql<{ place: string; data: Buffer | null }[]>`
    select place, case when octet_length(data) <= ${mostBytes}::int then data end as data
    from unnest(${wanted.map(({ segment }) => segment.id)}::bigint[], ${wanted.map(({ bucket }) => bucket)}::int[])
      with ordinality as wanted (id, number, place),
    lateral (select data from subject_index where segment = id and bucket = number limit 1) found`);
  const found = new Map(rows.map(({ place, data }) => [Number(place) - 1, data]));
  return wanted.map(({ segment, bucket }, place) => {
    const data = found.get(place);
    if (data === null) return "large";
    const plain = data && unsealBytes(Buffer.from(segment.key, "base64"), String(bucket), data);
    if (!plain) return "damaged";
    return Array.from({ length: plain.length / POSTING_BYTES }, (_, nth) => plain.readDoubleLE(nth * POSTING_BYTES));
  });
}

/** Hands over every posting, unless it comes to a damaged bucket. It says whether it did. */
export async function readSegment(services: Services, segment: Segment, take: (posting: number) => void, pace: Pace) {
  for (const step of listSteps(segment)) {
    for (const bucket of await readBuckets(
      services,
      step.map((bucket) => ({ segment, bucket })),
    )) {
      if (typeof bucket === "string") return false;
      for (const posting of bucket) take(posting);
    }
    await pace();
  }
  return true;
}

export async function removeSegment({ database }: Services, segment: Segment, pace: Pace): Promise<void> {
  for (const [first = 0] of listSteps(segment)) {
    const inStep = between(subjectIndex.bucket, first, first + BUCKETS_A_STEP - 1);
    await ask(database.drizzle.delete(subjectIndex).where(and(eq(subjectIndex.segment, segment.id), inStep)));
    await pace();
  }
}

/** Frees the space of the rows that a crash, a rotation or a recovery left without an entry. */
export async function removeAbandoned({ database: { sql } }: Services, kept: readonly Segment[], pace: Pace) {
  const recent = (Date.now() - ABANDONED_AFTER_MS) * IDS_A_MS;
  const ids = [0, ...kept.map(({ id }) => id).filter((id) => id < recent), recent].sort((one, other) => one - other);
  for (let isLeft = true; isLeft; await pace()) {
    const removed = await ask(sql`
      delete from subject_index where (segment, bucket) in (
        select segment, bucket from unnest(${ids.slice(0, -1)}::bigint[], ${ids.slice(1)}::bigint[]) gap (low, high),
        lateral (select segment, bucket from subject_index where segment > low and segment < high
          order by segment, bucket limit ${BUCKETS_A_STEP}) abandoned)`);
    isLeft = removed.count > 0;
  }
}
