import { Mutex } from "../../../ledger/mutex.ts";
import type { Services } from "../../core/index.ts";
import { kept } from "../../core/index.ts";
import { PROJECTIONS_VERSION } from "./projections.ts";
import { TermIndex } from "./term-index.ts";
import { openSegment, type SegmentRow } from "./term-segments.ts";

const PAGE_SEGMENTS = 16;

const replicaOf = kept(() => ({ index: new TermIndex(), mutex: new Mutex() }));

type Row = { readonly size: number } & (SegmentRow | { readonly data: null });

/** Reads the segments that are new. Returns the worker's position, or nothing if a segment is altered or missing. */
async function readSegments({ database, keys }: Services, index: TermIndex): Promise<number | undefined> {
  for (;;) {
    // One statement, so that the position and the segments are of the same moment.
    const rows = await database.sql<Row[]>`
      select size::float8, first::float8, until::float8, data, segment.mac
      from worker_position left join lateral (
        select * from term_segments where until > ${index.size} and until <= size order by until limit ${PAGE_SEGMENTS}
      ) segment on true
      where version = ${PROJECTIONS_VERSION} order by until`;
    const position = rows[0]?.size ?? 0;
    for (const row of position > index.size ? rows : []) {
      const segment = row.data && row.first <= index.size ? await openSegment(keys, row) : undefined;
      if (!row.data || !segment) return undefined;
      index.add(segment, row.until);
    }
    if (index.size >= position) return position;
  }
}

/** The term index, brought up to the worker's position, and how many events all projections cover. */
export function liveIndex(services: Services): Promise<{ index: TermIndex; size: number }> {
  const { index, mutex } = replicaOf(services);
  return mutex.run(async () => {
    const position = await readSegments(services, index);
    if (position === undefined) {
      services.logger.warn("The stored term index was altered. The projections are being rebuilt");
      await services.database.sql`delete from worker_position`;
    }
    if (index.size > services.log.head.size) await services.log.refresh();
    return { index, size: Math.max(0, position ?? 0) };
  });
}
