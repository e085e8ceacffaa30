import { dependencySegments as table } from "../../../db/schema/forensics.ts";
import { type Chain, projectChain } from "../projections/chain.ts";
import { startOfPeriod } from "../projections/periods.ts";
import { listDependencies } from "./dependencies.ts";

const NODE_BYTES = 4;

export const DEPENDENCY_CHAIN: Chain = { table, name: "index of dependencies", version: 2 };

export function encodeNodes(nodes: readonly number[]): Buffer {
  const data = Buffer.alloc(nodes.length * NODE_BYTES);
  for (let place = 0; place < nodes.length; place++) data.writeUInt32LE(nodes[place] as number, place * NODE_BYTES);
  return data;
}

export function decodeNodes(data: Uint8Array): Uint32Array {
  const [view, nodes] = [new DataView(data.buffer, data.byteOffset), new Uint32Array(data.length / NODE_BYTES)];
  for (let place = 0; place < nodes.length; place++) nodes[place] = view.getUint32(place * NODE_BYTES, true);
  return nodes;
}

/** The nodes of earlier periods on which a period depends. A trace that has reached none of them can pass it over. */
export const listEarlierParents = (nodes: readonly number[], period: number): number[] => [
  ...new Set(nodes.filter((node, place) => place % 2 === 1 && node < 2 * startOfPeriod(period))),
];

/** Every dependency in the log: child and parent in turn. */
export const dependencySegments = projectChain(DEPENDENCY_CHAIN, () => {
  const nodes: number[] = [];
  return {
    append(data) {
      for (const node of decodeNodes(data)) nodes.push(node);
    },
    add({ seen }) {
      for (const one of seen) for (const [child, parent] of listDependencies(one)) nodes.push(child, parent);
    },
    encode: () => encodeNodes(nodes),
    encodePeriod: (period) => ({ data: encodeNodes(nodes), summary: encodeNodes(listEarlierParents(nodes, period)) }),
  };
});
