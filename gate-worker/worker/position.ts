import { randomUUID } from "node:crypto";
import type { TransactionSql } from "postgres";
import { INITIAL_DIGEST } from "../../flow/replay/state-digest.ts";
import type { Services } from "../core/index.ts";
import { initialWatch, type Watch } from "./findings/watch.ts";
import { computeMac } from "./projections/mac.ts";
import { PROJECTIONS, PROJECTIONS_VERSION } from "./projections/projections.ts";

/** How far the worker has come, and all that it needs to go on from there but for the log itself. */
export interface Position {
  /** Tells one build of the projections from the next. */
  readonly build: string;
  readonly size: number;
  /** The log's root at that size. */
  readonly root: string;
  readonly stateDigest: string;
  readonly faults: number;
  readonly watch: Watch;
}

/** The MAC doubles as the row's version: a write holds only if the row is still the one that was read. */
export interface Stored {
  readonly position: Position;
  readonly mac: string;
}

export type PositionRow = ReturnType<typeof positionToRow>;

export function positionToRow({ keys }: Services, position: Position) {
  const state = JSON.stringify(position);
  return { version: PROJECTIONS_VERSION, size: position.size, state, mac: macOfPosition(keys, position.size, state) };
}

const macOfPosition = (keys: Services["keys"], size: number, state: string) =>
  computeMac(keys, `position ${PROJECTIONS_VERSION} ${size}`, state);

/** Nothing, unless a worker of this version wrote it, for this very log. */
export async function readPosition({ database, keys, log }: Services): Promise<Stored | undefined> {
  const [row] = await database.sql<{ size: number; state: string; mac: string }[]>`
    select size::float8, state, mac from worker_position where version = ${PROJECTIONS_VERSION}`;
  if (!row || row.mac !== macOfPosition(keys, row.size, row.state)) return undefined;
  const position: Position = JSON.parse(row.state);
  if (position.size > log.head.size) await log.refresh();
  const isOfThisLog = position.size <= log.head.size && (await log.rootAt(position.size)) === position.root;
  return isOfThisLog ? { position, mac: row.mac } : undefined;
}

export async function isCurrent({ database }: Services, { position, mac }: Stored): Promise<boolean> {
  const rows = await database.sql`
    select from worker_position where mac = ${mac} and size = ${position.size} and version = ${PROJECTIONS_VERSION}`;
  return rows.length > 0;
}

export async function movePosition(sql: TransactionSql, from: Stored, { size, state, mac }: PositionRow) {
  const moved =
    await sql`update worker_position set size = ${size}, state = ${state}, mac = ${mac} where mac = ${from.mac}`;
  return moved.count > 0;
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
    watch: initialWatch(),
  };
  const row = positionToRow(services, position);
  await services.database.sql.begin(async (sql) => {
    // The position first, as in every write of the worker's, so that the two cannot deadlock.
    await sql`insert into worker_position ${sql(row)} on conflict (single) do update set ${sql(row)}`;
    for (const table of PROJECTIONS.flatMap(({ tables }) => tables)) await sql`truncate ${sql(table)}`;
  });
  return { position, mac: row.mac };
}
