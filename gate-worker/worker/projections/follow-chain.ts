import { and, eq, gt, lte, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { workerPosition } from "../../../db/schema/projections.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { Mutex } from "../../../ledger/mutex.ts";
import { kept, type Services } from "../../core/index.ts";
import { discardBrokenChain } from "../checks/check-tables.ts";
import { readPosition } from "../position.ts";
import { type Chain, macOfPart, readPeriodData } from "./chain.ts";
import { endsPeriod, startOfPeriod } from "./periods.ts";
import { formatProjectionsVersion } from "./projections.ts";

const PAGE_ROWS = 128;

/** What a reader keeps of a chain: the summaries of the whole periods, and the segments of the newest one. */
export interface Replica {
  /** It covers the log's first so many events. */
  readonly size: number;
  /** Of the next period. It replaces the segments. */
  addSummary(summary: Uint8Array, until: number): Promise<void> | void;
  /** It may begin before `size`, where the worker has merged segments. */
  addSegment(data: Uint8Array, first: number, until: number): Promise<void> | void;
}

/** Reads the rows that are new. Returns the worker's position, or nothing if a row is altered or missing. */
async function readNewRows({ database: { drizzle }, keys }: Services, chain: Chain, replica: Replica) {
  const { table } = chain;
  for (;;) {
    // One statement, so that the position and the rows are of the same moment.
    const page = drizzle
      .select({
        first: table.first,
        until: table.until,
        bytes: sql`coalesce(${table.summary}, ${table.data})`.mapWith(table.data).as("bytes"),
        mac: sql<string>`coalesce(${table.summaryMac}, ${table.mac})`.as("row_mac"),
      })
      .from(table)
      .where(and(gt(table.until, replica.size), lte(table.until, workerPosition.size)))
      .orderBy(table.until)
      .limit(PAGE_ROWS)
      .as("page");
    const rows = await drizzle
      .select({ size: workerPosition.size, first: page.first, until: page.until, bytes: page.bytes, mac: page.mac })
      .from(workerPosition)
      .leftJoinLateral(page, sql`true`)
      .where(eq(workerPosition.version, formatProjectionsVersion(keys)))
      .orderBy(page.until);
    const position = rows[0]?.size ?? 0;
    for (const { first, until, bytes, mac } of position > replica.size ? rows : []) {
      if (first === null || until === null || first > replica.size) return undefined;
      const isWhole = endsPeriod(until);
      if (mac !== macOfPart(keys, chain, isWhole ? "summary" : "segment", { first, until }, bytes)) return undefined;
      await (isWhole ? replica.addSummary(bytes, until) : replica.addSegment(bytes, first, until));
    }
    if (replica.size >= position) return position;
  }
}

async function discard(services: Services, chain: Chain, first: number): Promise<void> {
  services.logger.warn(`The stored ${chain.name} was altered. The projections are being rebuilt`);
  await discardBrokenChain(services, chain.table, first);
}

export const refuseWhileRebuilt = ({ name }: Chain) =>
  new Refusal("conflict", `The ${name} is being rebuilt. Try again shortly.`);

/** Gives a replica that is brought up to the worker's position. It is empty while a damaged chain is rebuilt. */
export function followChain<Kept extends Replica>(chain: Chain, start: (services: Services) => Kept) {
  const holderOf = kept((services) => ({ replica: start(services), mutex: new Mutex() }));
  return (services: Services): Promise<Kept> => {
    const holder = holderOf(services);
    return holder.mutex.run(async () => {
      let position = await readNewRows(services, chain, holder.replica);
      // A rebuild has begun, and the periods that the replica knows of are no longer there to be loaded.
      while (position !== undefined && position < holder.replica.size && holder.replica.size > 0) {
        holder.replica = start(services);
        position = await readNewRows(services, chain, holder.replica);
      }
      if (position === undefined) {
        await discard(services, chain, holder.replica.size);
        holder.replica = start(services);
      }
      if (holder.replica.size > services.log.head.size) await services.log.refresh();
      return holder.replica;
    });
  };
}

/** Loads whole periods, and keeps those last used. One that is altered or missing would hide events, so that is a refusal. */
export function cachePeriods<Period extends { readonly byteLength: number }>(
  services: Services,
  chain: Chain,
  mostBytes: number,
  decode: (data: Uint8Array) => Period,
): (period: number) => Promise<Period> {
  const cache = new LRUCache<number, Period>({
    maxSize: mostBytes,
    sizeCalculation: ({ byteLength }) => byteLength + 1,
    ignoreFetchAbort: true,
    async fetchMethod(period) {
      const data = await readPeriodData(services, chain, period);
      if (data) return decode(data);
      const covered = (await readPosition(services))?.position.size ?? 0;
      if (covered >= startOfPeriod(period + 1)) await discard(services, chain, startOfPeriod(period));
      throw refuseWhileRebuilt(chain);
    },
  });
  return (period) => cache.forceFetch(period);
}
