import { randomUUID } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import { termSegments, workerPosition } from "../../db/schema/projections.ts";
import { INITIAL_DIGEST } from "../../flow/replay/state-digest.ts";
import type { Services } from "../core/index.ts";
import { initialWatch, type Watch } from "./findings/watch.ts";
import { computeMac } from "./projections/mac.ts";
import type { Queries } from "./projections/projection.ts";
import { formatProjectionsVersion, PROJECTIONS } from "./projections/projections.ts";

/** How far the worker has come, and all that it needs to go on from there but for the log itself. */
export interface Position {
  /** Tells one build of the projections from the next. */
  readonly build: string;
  readonly size: number;
  /** The log's root at that size. */
  readonly root: string;
  readonly stateDigest: string;
  readonly faults: number;
  /** Those that have read content for this build. */
  readonly examiners: readonly string[];
  readonly watch: Watch;
}

/** The MAC doubles as the row's version: a write holds only if the row is still the one that was read. */
export interface Stored {
  readonly position: Position;
  readonly mac: string;
}

const isOfThisVersion = (keys: Services["keys"]) => eq(workerPosition.version, formatProjectionsVersion(keys));

export type PositionRow = ReturnType<typeof positionToRow>;

export function positionToRow({ keys }: Services, position: Position) {
  const state = JSON.stringify(position);
  return {
    version: formatProjectionsVersion(keys),
    size: position.size,
    state,
    mac: macOfPosition(keys, position.size, state),
  };
}

const macOfPosition = (keys: Services["keys"], size: number, state: string) =>
  computeMac(keys, `position ${formatProjectionsVersion(keys)} ${size}`, state);

/** Returns undefined if the row's MAC is invalid, or if it belongs to another version or another log. */
export async function readPosition({ database, keys, log }: Services): Promise<Stored | undefined> {
  const [row] = await database.drizzle.select().from(workerPosition).where(isOfThisVersion(keys));
  if (!row || row.mac !== macOfPosition(keys, row.size, row.state)) return undefined;
  const position: Position = JSON.parse(row.state);
  if (position.size > log.head.size) await log.refresh();
  const isOfThisLog = position.size <= log.head.size && (await log.rootAt(position.size)) === position.root;
  return isOfThisLog ? { position, mac: row.mac } : undefined;
}

/** How the position was tampered with. One of another version or another log is merely stale. */
export async function findPositionDamage({ database: { drizzle }, keys }: Services): Promise<string | undefined> {
  // In this order, since a segment is never written without a position.
  const [segment] = await drizzle.select({ first: termSegments.first }).from(termSegments).limit(1);
  const [row] = await drizzle.select().from(workerPosition);
  if (!row) return segment && "its row was deleted";
  const isForged =
    row.version === formatProjectionsVersion(keys) && row.mac !== macOfPosition(keys, row.size, row.state);
  return isForged ? "its row is not as the worker wrote it" : undefined;
}

/** Why `readPosition` gave nothing, as a clause. Nothing, if no position is stored, as in a new log. */
export async function explainStalePosition({ database, keys }: Services): Promise<string | undefined> {
  const [row] = await database.drizzle.select({ version: workerPosition.version }).from(workerPosition);
  if (!row) return undefined;
  return row.version === formatProjectionsVersion(keys)
    ? "the worker's position is not of this log"
    : "they are of another version or secret, or were found to be damaged";
}

export async function isCurrent({ database, keys }: Services, { position, mac }: Stored): Promise<boolean> {
  const isSame = and(eq(workerPosition.mac, mac), eq(workerPosition.size, position.size), isOfThisVersion(keys));
  return (await database.drizzle.$count(workerPosition, isSame)) > 0;
}

export async function movePosition(transaction: Queries, from: Stored, { version, size, state, mac }: PositionRow) {
  const moved = await transaction
    .update(workerPosition)
    .set({ size, state, mac })
    .where(and(eq(workerPosition.mac, from.mac), eq(workerPosition.version, version)));
  return moved.count > 0;
}

/** Does at once what the worker would do at its next step. */
export async function dropStaleProjections(services: Services): Promise<void> {
  if (!(await readPosition(services))) await dropProjections(services);
}

/** Empties every projection, and puts the worker back to event 0. */
export async function dropProjections(services: Services): Promise<Stored> {
  const root = await services.log.rootAt(0);
  const position = {
    build: randomUUID(),
    size: 0,
    root,
    stateDigest: INITIAL_DIGEST,
    faults: 0,
    examiners: [],
    watch: initialWatch(),
  };
  const row = positionToRow(services, position);
  await services.database.drizzle.transaction(async (transaction) => {
    // The position first, as in every write of the worker's, so that the two cannot deadlock.
    await transaction
      .insert(workerPosition)
      .values(row)
      .onConflictDoUpdate({ target: workerPosition.single, set: row });
    for (const table of PROJECTIONS.flatMap(({ tables }) => tables)) await transaction.execute(sql`truncate ${table}`);
  });
  return { position, mac: row.mac };
}
