import { Refusal } from "../../../flow/refusal.ts";
import { Mutex } from "../../../ledger/mutex.ts";
import { Bitmap } from "../../projections/bitmap.ts";
import { kept } from "../../projections/kept.ts";
import type { Inquiry } from "../../queries/inquiry.ts";
import { nodeOf } from "./dependencies.ts";
import { openSegment, type SegmentRow } from "./segments.ts";

const PAGE_SEGMENTS = 256;

/** The provenance graphs of all runs as one list of dependencies, in the order of the log. */
export class DependencyGraph {
  /** How many events it covers. */
  size = 0;
  #nodes = new Uint32Array(1024);
  #length = 0;

  add(nodes: readonly number[], until: number): void {
    const length = this.#length + nodes.length;
    if (length > this.#nodes.length) {
      const grown = new Uint32Array(2 * length);
      grown.set(this.#nodes);
      this.#nodes = grown;
    }
    this.#nodes.set(nodes, this.#length);
    this.#length = length;
    this.size = until;
  }

  /** The events that are among these nodes or depend on one. */
  reachedFrom(starts: readonly number[]): Bitmap {
    const reached = new Bitmap();
    if (starts.length === 0) return reached;
    const nodes = this.#nodes;
    const marks = new Uint8Array(nodeOf(this.size));
    for (const node of starts) marks[node] = 1;
    for (let place = 0; place < this.#length; place += 2) {
      if (marks[nodes[place + 1] as number]) marks[nodes[place] as number] = 1;
    }
    for (let index = this.size - 1; index >= 0; index--) if (marks[nodeOf(index)]) reached.add(index);
    return reached;
  }
}

const replicaOf = kept("dependency graph", () => ({ graph: new DependencyGraph(), mutex: new Mutex() }));

/** It covers all that the inquiry does. A row that is altered or missing would hide calls, so it gives no answer then. */
export function dependencyGraphOf({ services, coverage }: Inquiry): Promise<DependencyGraph> {
  const { database, keys, logger } = services;
  const { graph, mutex } = replicaOf(services);
  return mutex.run(async () => {
    while (graph.size < coverage.size) {
      const before = graph.size;
      const rows = await database.sql<SegmentRow[]>`
        select first::float8, until::float8, data, mac from dependency_segments segment
        where segment.until > ${before} order by segment.until limit ${PAGE_SEGMENTS}`;
      for (const row of rows) {
        const nodes = row.first <= graph.size && openSegment(keys, row);
        if (!nodes) break;
        graph.add(nodes, row.until);
      }
      if (graph.size > before) continue;
      logger.warn("The stored dependencies were altered. The projections are being rebuilt");
      await database.sql`delete from worker_position`;
      throw new Refusal("conflict", "The index of dependencies is damaged, and is being rebuilt. Try again shortly.");
    }
    return graph;
  });
}
