import type { Mode } from "../../../../flow/events/scalars.ts";
import type { Label } from "../../../../flow/label.ts";

export type NodeKind = "source" | "context" | "plan" | "value" | "argument" | "boundary" | "call";

/** A node of a run's provenance graph. All of it comes from leaves, so it holds no content. */
export interface GraphNode {
  /** `412` for what event 412 made, `412.0` for a call's first argument, `c412` for the link that it added to a context. */
  readonly id: string;
  readonly kind: NodeKind;
  /** The event that made it. */
  readonly index: number;
  readonly title: string;
  readonly label: Label;
  parents: string[];
  /** For an argument: its label as it reached the tool, where a declassification changed that. */
  readonly declassified?: Label | undefined;
  readonly hasFailed?: boolean;
  /** For a boundary: the call or branch that it serves. */
  readonly serves?: number;
  readonly call?: { readonly verdict: "allow" | "block"; readonly mode: Mode };
}

/** In the order of the log. */
export type Graph = ReadonlyMap<string, GraphNode>;

export const argumentId = (call: number, position: number): string => `${call}.${position}`;

/** The node and all that it depends on, nearest first. */
export function pathTo(graph: Graph, id: string): Set<string> {
  const path = new Set([id]);
  for (const reached of path) for (const parent of graph.get(reached)?.parents ?? []) path.add(parent);
  return path;
}
