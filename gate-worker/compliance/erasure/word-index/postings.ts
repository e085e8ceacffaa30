import { crc32 } from "node:zlib";
import type { Event } from "../../../../flow/events/event.ts";
import type { Opening } from "../../../../ledger/log.ts";
import type { Services } from "../../../core/index.ts";
import { pacedLog } from "../../paced-log.ts";
import type { Pace } from "../../pacer.ts";
import type { Range } from "../../ranges.ts";
import { listKeys } from "../identifiers.ts";
import { findKind } from "../kinds.ts";

// A posting says that a key is in a row of the vault. It is one number: the key's 32-bit hash, and below it the row's
// offset in its segment. Two keys with one hash only make a search read a row in vain.

const OFFSETS = 2 ** 21;
/** A segment can end with a write that begins just inside this. */
export const LONGEST_SEGMENT = OFFSETS / 2;

export const readHash = (posting: number): number => Math.floor(posting / OFFSETS);
export const readOffset = (posting: number): number => posting % OFFSETS;

/** The upper half of a hash chooses its bucket. */
export const HASHES_A_BUCKET = 2 ** 16;

/** Marks a stored report that could not be read, so that every search tries it again. */
export const UNREAD = 0;

export type Hashes = ReturnType<typeof createHashes>;

export function createHashes(seed: number) {
  return {
    inVault: (key: string) => crc32(key, seed),
    inReport: (key: string) => crc32(`report ${key}`, seed),
    /** All in the first bucket, so that a search reads one for any number of them. */
    quoted: (commitment: string) => crc32(commitment, seed) % HASHES_A_BUCKET,
  };
}

const KEYS_A_STEP = 1024;
const EVENTS_A_STEP = { embedded: 128, server: 1024 };

/** Gathers the postings of a segment that begins at `first`. */
export class Postings {
  readonly all: number[] = [];
  readonly #services: Services;
  readonly #hashes: Hashes;
  readonly #first: number;
  readonly #pace: Pace;

  constructor(services: Services, seed: number, first: number, pace: Pace) {
    this.#services = services;
    this.#hashes = createHashes(seed);
    this.#first = first;
    this.#pace = pace;
  }

  /** Takes in the rows that start in a range, and the reports in it. It stops at `most`, and says where. */
  async read(range: Range, made: readonly Event<"report.made">[], most = Number.POSITIVE_INFINITY): Promise<number> {
    const reports = new Map<string, Opening | undefined>(made.map(({ body }) => [body.stored, undefined]));
    const until = await this.#readRows(range, most, reports);
    for (const event of made)
      if (range.first <= event.index && event.index < until)
        await this.#readReport(event, reports.get(event.body.stored));
    return until;
  }

  /** Fills in the `reports` that it meets. */
  async #readRows({ first, until }: Range, most: number, reports: Map<string, Opening | undefined>): Promise<number> {
    const { log, database } = this.#services;
    let end = until;
    const paced = pacedLog(log, undefined, EVENTS_A_STEP[database.embedded ? "embedded" : "server"]);
    // A row that was away just now would be missed by every later search.
    for await (const rows of paced.scanContent(first, until, { whole: true })) {
      for (const { at, count, openings } of rows) {
        for (const [commitment, opening] of openings) if (reports.has(commitment)) reports.set(commitment, opening);
        const contents = Array.from(openings.values(), ({ content }) => content);
        this.#add(at, await this.#hash(contents, this.#hashes.inVault));
        if (this.all.length >= most) return at + count;
        end = Math.max(end, at + count);
        await this.#pace();
      }
    }
    return end;
  }

  async #readReport(event: Event<"report.made">, scanned: Opening | undefined): Promise<void> {
    const { index: at, type, body } = event;
    // Its row can begin before the range.
    const opening = scanned ?? (await this.#services.log.content([{ at, commitment: body.stored }])).get(body.stored);
    if (!opening) return;
    const kind = findKind(type);
    this.#add(at, new Set(kind?.quotes?.(opening.content).map(this.#hashes.quoted)));
    const texts = await kind?.readOutside?.(this.#services, event, opening.content);
    this.#add(at, texts ? await this.#hash(texts, this.#hashes.inReport) : [UNREAD]);
  }

  async #hash(contents: readonly unknown[], hash: (key: string) => number): Promise<Set<number>> {
    const hashes = new Set<number>();
    let keys = 0;
    for (const content of contents) {
      for (const key of listKeys(content)) {
        hashes.add(hash(key));
        if (++keys % KEYS_A_STEP === 0) await this.#pace();
      }
    }
    return hashes;
  }

  #add(at: number, hashes: Iterable<number>): void {
    for (const hash of hashes) this.all.push(hash * OFFSETS + at - this.#first);
  }
}
