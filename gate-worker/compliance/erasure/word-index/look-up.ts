import type { Services } from "../../../core/index.ts";
import { listGaps, type Range } from "../../ranges.ts";
import type { Clues } from "../identifiers.ts";
import { readDirectory, replaceDirectory } from "./directory.ts";
import { createHashes, type Hashes, readHash, readOffset } from "./postings.ts";
import { findBucket, readBuckets, type Segment } from "./segments.ts";

/** A larger bucket has a common word, such as the "com" of an address. It is fetched only if the other words leave too much. */
const SMALL_BUCKET_BYTES = 4096;
const FEW_ROWS = 16;
const SEGMENTS_AT_ONCE = 64;

/** Where a search must read. */
export interface Leads {
  /** The events at which the index has the clues. */
  readonly events: number[];
  /** What the index cannot answer for. */
  readonly unindexed: Range[];
}

/** The offsets at which the clues hold. Nothing, if that rests on buckets that were not fetched. */
function match(clues: Clues<number>, offsets: (hash: number) => readonly number[] | undefined): number[] | undefined {
  const found: number[][] = [];
  for (const clauses of clues) {
    const [first, ...others] = clauses
      .map((hashes) => hashes.map(offsets))
      .filter((lists) => lists.every((list) => list !== undefined))
      .map((lists) => new Set(lists.flat()));
    if (!first) return undefined;
    found.push([...first].filter((offset) => others.every((set) => set.has(offset))));
  }
  return [...new Set(found.flat())];
}

async function probe(services: Services, segments: readonly Segment[], clues: Clues<number>, mostBytes?: number) {
  const hashes = new Set(clues.flat(2));
  const wanted = segments.flatMap((segment) =>
    Array.from(new Set(Array.from(hashes, (hash) => findBucket(segment, hash))), (bucket) => ({ segment, bucket })),
  );
  const read = await readBuckets(services, wanted, mostBytes);
  return segments.map((segment) => {
    const own = new Map(
      wanted.flatMap((one, at) => (one.segment === segment ? [[one.bucket, read[at]] as const] : [])),
    );
    const byHash = new Map(Array.from(hashes, (hash): [number, number[]] => [hash, []]));
    for (const bucket of own.values())
      if (typeof bucket === "object")
        for (const posting of bucket) byHash.get(readHash(posting))?.push(readOffset(posting));
    const offsets = match(clues, (hash) =>
      own.get(findBucket(segment, hash)) === "large" ? undefined : byHash.get(hash),
    );
    const states = [...own.values()];
    return { segment, offsets: states.includes("damaged") ? undefined : offsets, isRough: states.includes("large") };
  });
}

/** Everything among the first `size` events of which the clues hold is in what this returns. */
export async function lookUp(services: Services, ask: (hashes: Hashes) => Clues<number>, size: number): Promise<Leads> {
  const stored = await readDirectory(services);
  const clues = ask(createHashes(stored.directory?.seed ?? 0));
  const segments = stored.directory?.segments ?? [];
  const [events, damaged] = [[] as number[][], new Set<Segment>()];
  for (let from = 0; from < segments.length; from += SEGMENTS_AT_ONCE) {
    for (const rough of await probe(
      services,
      segments.slice(from, from + SEGMENTS_AT_ONCE),
      clues,
      SMALL_BUCKET_BYTES,
    )) {
      const { segment } = rough;
      const needsMore = rough.isRough && (rough.offsets?.length ?? Number.POSITIVE_INFINITY) > FEW_ROWS;
      const offsets = (needsMore ? (await probe(services, [segment], clues))[0] : rough)?.offsets;
      if (offsets) events.push(offsets.map((offset) => segment.first + offset));
      else damaged.add(segment);
    }
  }
  const sound = segments.filter((segment) => !damaged.has(segment));
  // A segment that was replaced meanwhile looks damaged too, but then the directory has changed.
  if (
    stored.directory &&
    damaged.size > 0 &&
    (await replaceDirectory(services, stored, { ...stored.directory, segments: sound }))
  )
    services.logger.warn("The index for finding subjects was altered. That part is read in full until it is rebuilt");
  return {
    events: events
      .flat()
      .filter((index) => index < size)
      .sort((one, other) => one - other),
    unindexed: listGaps(sound, size),
  };
}

export const hashClues = (clues: Clues, hash: (key: string) => number): Clues<number> =>
  clues.map((clauses) => clauses.map((keys) => keys.map((key) => hash(key))));
