import type { Services } from "../../core/index.ts";
import { Bitmap } from "../projections/bitmap.ts";
import { cachePeriods, followChain, type Replica, refuseWhileRebuilt } from "../projections/follow-chain.ts";
import { startOfPeriod } from "../projections/periods.ts";
import { DEPENDENCY_CHAIN, decodeNodes } from "./segments.ts";

const CACHE_BYTES = 32 * 2 ** 20;

/** The events whose own node is marked, and those whose link is. A node's lowest bit says which it is. */
type Marks = readonly [events: Bitmap, links: Bitmap];

const isMarked = (marks: Marks, node: number) => marks[node & 1 ? 1 : 0].has(node >>> 1);

/** Carries the marks through one period's dependencies. Within the period they are a byte for each node, for speed. */
function spread(marks: Marks, period: number, lists: readonly Uint32Array[]): Marks {
  const [first, until] = [startOfPeriod(period), startOfPeriod(period + 1)];
  const [lowest, own] = [2 * first, new Uint8Array(2 * (until - first))];
  for (const [half, marked] of marks.entries())
    for (const index of marked.between(first, until)) own[2 * index + half - lowest] = 1;
  // A period can end between a call and a declassification that serves it.
  const earlier = new Set<number>();
  const found: [number[], number[]] = [[], []];
  for (const nodes of lists) {
    for (let place = 0; place < nodes.length; place += 2) {
      const parent = nodes[place + 1] as number;
      if (parent >= lowest ? own[parent - lowest] !== 1 : !earlier.has(parent) && !isMarked(marks, parent)) continue;
      const child = nodes[place] as number;
      if (child < lowest) earlier.add(child);
      else if (own[child - lowest] === 1) continue;
      else own[child - lowest] = 1;
      found[child & 1 ? 1 : 0].push(child >>> 1);
    }
  }
  return [marks[0].or(Bitmap.of(found[0])), marks[1].or(Bitmap.of(found[1]))];
}

/** The provenance graphs of all runs, as lists of dependencies in the order of the log. */
export class DependencyGraph implements Replica {
  size = 0;
  /** For each whole period, the nodes of earlier periods on which it depends. */
  readonly #earlierParents: Uint32Array[] = [];
  #newest: readonly { readonly first: number; readonly nodes: Uint32Array }[] = [];
  readonly #load: (period: number) => Promise<Uint32Array>;

  constructor(load: (period: number) => Promise<Uint32Array>) {
    this.#load = load;
  }

  addSummary(summary: Uint8Array, until: number): void {
    this.#earlierParents.push(decodeNodes(summary));
    this.#newest = [];
    this.size = until;
  }

  addSegment(data: Uint8Array, first: number, until: number): void {
    this.#newest = [...this.#newest.filter((segment) => segment.first < first), { first, nodes: decodeNodes(data) }];
    this.size = until;
  }

  /**
   * These events, and all that depend on one of them or on the link that one of `linking` added to a context. It loads
   * only the periods that it has a way into.
   */
  async reachedFrom(events: Bitmap, linking = new Bitmap()): Promise<Bitmap> {
    const [whole, newest] = [[...this.#earlierParents], this.#newest.map(({ nodes }) => nodes)];
    let marks: Marks = [events, linking];
    for (const [period, parents] of whole.entries()) {
      const startsHere = marks.some((marked) => marked.count(startOfPeriod(period), startOfPeriod(period + 1)) > 0);
      if (startsHere || parents.some((node) => isMarked(marks, node)))
        marks = spread(marks, period, [await this.#load(period)]);
    }
    return spread(marks, whole.length, newest)[0];
  }
}

const liveGraph = followChain(
  DEPENDENCY_CHAIN,
  (services) => new DependencyGraph(cachePeriods(services, DEPENDENCY_CHAIN, CACHE_BYTES, decodeNodes)),
);

/** It covers at least so many events. A row that is altered or missing would hide calls, so it gives no answer then. */
export async function loadDependencyGraph(services: Services, size: number): Promise<DependencyGraph> {
  const graph = await liveGraph(services);
  if (graph.size < size) throw refuseWhileRebuilt(DEPENDENCY_CHAIN);
  return graph;
}
