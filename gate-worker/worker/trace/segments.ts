import { dependencySegments as table } from "../../../db/schema/forensics.ts";
import type { Keys } from "../../../ledger/keys.ts";
import { computeMac } from "../projections/mac.ts";
import type { Projection } from "../projections/projection.ts";
import { listDependencies } from "./dependencies.ts";

export interface SegmentRow {
  readonly first: number;
  readonly until: number;
  readonly data: Uint8Array;
  readonly mac: string;
}

const NODE_BYTES = 4;

const macOfSegment = (keys: Keys, { first, until, data }: Omit<SegmentRow, "mac">) =>
  computeMac(keys, `dependencies ${first} ${until}`, data);

/** Every dependency in the log, a row for each batch: child and parent in turn. */
export const dependencySegments: Projection = {
  tables: [table],
  version: 1,
  prepare({ first, until, seen }, { keys }) {
    const nodes: number[] = [];
    for (const one of seen) for (const [child, parent] of listDependencies(one)) nodes.push(child, parent);
    const data = Buffer.alloc(nodes.length * NODE_BYTES);
    for (const [place, node] of nodes.entries()) data.writeUInt32LE(node, place * NODE_BYTES);
    const row = { first, until, data, mac: macOfSegment(keys, { first, until, data }) };
    return (transaction) => transaction.insert(table).values(row).onConflictDoUpdate({ target: table.until, set: row });
  },
};

/** Returns undefined if the row's MAC is invalid. */
export function openSegment(keys: Keys, row: SegmentRow): Uint32Array | undefined {
  if (row.mac !== macOfSegment(keys, row)) return undefined;
  const data = Buffer.from(row.data);
  const nodes = new Uint32Array(data.length / NODE_BYTES);
  return nodes.map((_, place) => data.readUInt32LE(place * NODE_BYTES));
}
