import { between } from "drizzle-orm";
import { query } from "../../db/query.ts";
import { seals } from "../../db/schema/ledger.ts";
import { ask, type Store } from "./store.ts";
import { SEAL_BYTES } from "./table-keys.ts";

// No event's row is ever rewritten, so a rotation keeps its new seals apart. They replace those in the rows.

/** A row of `seals` starts at a multiple of this, and covers the events up to the next that existed at the time. */
export const EVENTS_PER_SEAL_ROW = 1024;

/** A seal in hex, and the number of the secret that it is under. */
export interface Seal {
  readonly seal: string;
  readonly secret: number;
}

/** Gives each of some events' rows, which are in order, the seal that counts for it. */
export async function withNewestSeals<Row extends Seal & { readonly index: number }>(
  { sql }: Store,
  rows: readonly Row[],
): Promise<Row[]> {
  const start = (index: number) => index - (index % EVENTS_PER_SEAL_ROW);
  const indexes = rows.map(({ index }) => index).filter((index) => Number.isSafeInteger(index) && index >= 0);
  const within = between(seals.first, start(indexes[0] ?? 0), indexes.at(-1) ?? 0);
  const stored = new Map((await ask(query(sql).select().from(seals).where(within))).map((row) => [row.first, row]));
  return rows.map((row) => {
    const newer = stored.get(start(row.index));
    const offset = (row.index % EVENTS_PER_SEAL_ROW) * SEAL_BYTES;
    if (newer === undefined || offset < 0 || offset >= newer.seals.length) return row;
    const seal = Buffer.from(newer.seals.subarray(offset, offset + SEAL_BYTES)).toString("hex");
    return { ...row, seal, secret: newer.secret };
  });
}
