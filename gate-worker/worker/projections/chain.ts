import { and, eq, gt, lte } from "drizzle-orm";
import type { dependencySegments } from "../../../db/schema/forensics.ts";
import type { termSegments } from "../../../db/schema/projections.ts";
import type { Keys } from "../../../ledger/keys.ts";
import type { Services } from "../../core/index.ts";
import { computeMac } from "./mac.ts";
import { endsPeriod, periodAt, splitByPeriod, startOfPeriod } from "./periods.ts";
import type { Batch, Projection } from "./projection.ts";

/** A quiet log gets a segment for nearly every event. Those of fewer events than this are merged, once there are so many. */
export const SHORT_EVENTS = 256;
const MOST_SHORT = 32;

/**
 * A table whose rows cover the log without a gap. The newest period is a row for each batch, called a segment. When a
 * period is whole, its segments give way to one row, with a small summary.
 */
export interface Chain {
  readonly table: typeof termSegments | typeof dependencySegments;
  /** For messages, such as "term index". */
  readonly name: string;
  readonly version: number;
}

export type ChainRow = typeof termSegments.$inferSelect;
type Stretch = Pick<ChainRow, "first" | "until">;

/** A row in the making. */
export interface Draft {
  /** An earlier segment's data. */
  append(data: Uint8Array): Promise<void> | void;
  add(batch: Batch): void;
  encode(): Promise<Buffer> | Buffer;
  encodePeriod(period: number): Promise<{ data: Buffer; summary: Buffer }> | { data: Buffer; summary: Buffer };
}

/** A period's data is in another form than a segment's, so the MAC says which it is. */
export type Part = "segment" | "period" | "summary";

export const macOfPart = (keys: Keys, chain: Chain, part: Part, { first, until }: Stretch, bytes: Uint8Array) =>
  computeMac(keys, `${chain.name} ${chain.version} ${part} ${first} ${until}`, bytes);

/** Whether the worker wrote this very row. One that ends a period must hold all of it. */
export function isAsWritten(keys: Keys, chain: Chain, row: ChainRow): boolean {
  if (!endsPeriod(row.until)) return !row.summary && row.mac === macOfPart(keys, chain, "segment", row, row.data);
  if (!row.summary || row.summaryMac !== macOfPart(keys, chain, "summary", row, row.summary)) return false;
  return row.mac === macOfPart(keys, chain, "period", row, row.data);
}

/** The segments that this batch's row takes in, oldest first. Undefined if one is missing or altered. */
async function readMerged({ database, keys }: Services, chain: Chain, batch: Batch): Promise<ChainRow[] | undefined> {
  const isLast = endsPeriod(batch.until);
  const start = startOfPeriod(periodAt(batch.first));
  if (start === batch.first || (!isLast && batch.until - batch.first >= SHORT_EVENTS)) return [];
  await batch.earlier;
  const { table } = chain;
  const rows = await database.drizzle
    .select()
    .from(table)
    .where(
      and(gt(table.until, isLast ? start : Math.max(start, batch.first - SHORT_EVENTS)), lte(table.until, batch.first)),
    )
    .orderBy(table.until);
  const merged = isLast ? rows : rows.filter(({ first, until }) => until - first < SHORT_EVENTS);
  if (!isLast && merged.length < MOST_SHORT) return [];
  const isWhole = merged.every((row, place) => row.until === (merged[place + 1]?.first ?? batch.first));
  if (!isWhole || (isLast && merged[0]?.first !== start)) return undefined;
  return merged.every((row) => isAsWritten(keys, chain, row)) ? merged : undefined;
}

async function draftRow(services: Services, chain: Chain, draft: Draft, batch: Batch): Promise<ChainRow> {
  // Merging would put a fresh MAC on the damage. Left as it is, the next reader notices it and has all rebuilt.
  const merged = await readMerged(services, chain, batch);
  for (const { data } of merged ?? []) await draft.append(data);
  draft.add(batch);
  const stretch = { first: merged?.[0]?.first ?? batch.first, until: batch.until };
  const mac = (part: Part, bytes: Uint8Array) => macOfPart(services.keys, chain, part, stretch, bytes);
  if (merged && endsPeriod(batch.until)) {
    const { data, summary } = await draft.encodePeriod(periodAt(batch.first));
    return { ...stretch, data, mac: mac("period", data), summary, summaryMac: mac("summary", summary) };
  }
  const data = await draft.encode();
  return { ...stretch, data, mac: mac("segment", data), summary: null, summaryMac: null };
}

export function projectChain(chain: Chain, startDraft: () => Draft): Projection {
  const { table, version } = chain;
  return {
    tables: [table],
    version,
    async prepare(batch, services) {
      const rows = await Promise.all(splitByPeriod(batch).map((part) => draftRow(services, chain, startDraft(), part)));
      return async (transaction) => {
        const [first] = rows;
        if (!first) return;
        await Promise.all([
          transaction.delete(table).where(gt(table.until, first.first)).execute(),
          transaction.insert(table).values(rows).execute(),
        ]);
      };
    },
  };
}

/** Undefined if it is missing or altered. */
export async function readPeriodData({ database, keys }: Services, chain: Chain, period: number) {
  const { table } = chain;
  const [row] = await database.drizzle
    .select()
    .from(table)
    .where(eq(table.until, startOfPeriod(period + 1)));
  return row && isAsWritten(keys, chain, row) ? row.data : undefined;
}
