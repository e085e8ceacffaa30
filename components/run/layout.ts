import type { GraphNode, NodeKind } from "../../gate-worker/audit/browser.ts";

export const LANES = ["Sources", "Context, plans", "Values", "Trust boundaries", "Calls"] as const;

const LANE_OF: Record<NodeKind, number> = {
  source: 0,
  context: 1,
  plan: 1,
  value: 2,
  argument: 2,
  boundary: 3,
  call: 4,
};

/** In pixels. */
export const NODE = { width: 112, height: 36 };
const LANE_WIDTH = 136;
const ROW_HEIGHT = 46;
const MARGIN = 16;

export interface Placed {
  readonly node: GraphNode;
  readonly x: number;
  readonly y: number;
}

export const WIDTH = 2 * MARGIN + (LANES.length - 1) * LANE_WIDTH + NODE.width;
export const laneLeft = (lane: number): number => MARGIN + lane * LANE_WIDTH;

const stepOf = ({ serves, index }: GraphNode) => serves ?? index;

/** Kinds run across and time runs down, so a node keeps its place whatever is picked. One event's nodes share their rows. */
export function layOut(nodes: readonly GraphNode[]): { placed: Map<string, Placed>; height: number } {
  const placed = new Map<string, Placed>();
  const rows = new Map<string, number>();
  const free = LANES.map(() => 0);
  let [step, top] = [-1, 0];
  for (const node of nodes.toSorted((a, b) => stepOf(a) - stepOf(b) || LANE_OF[a.kind] - LANE_OF[b.kind])) {
    if (stepOf(node) !== step) [step, top] = [stepOf(node), Math.max(...free)];
    const lane = LANE_OF[node.kind];
    const beside = node.parents.map((parent) => rows.get(parent) ?? -1).filter((row) => row >= top);
    const middle = beside.length > 0 ? (Math.min(...beside) + Math.max(...beside)) / 2 : top;
    const row = Math.max(middle, free[lane] ?? 0);
    rows.set(node.id, row);
    free[lane] = row + 1;
    placed.set(node.id, { node, x: laneLeft(lane), y: MARGIN / 2 + row * ROW_HEIGHT });
  }
  return { placed, height: MARGIN + Math.max(...free) * ROW_HEIGHT };
}

/** The SVG path of an arrow from one node to another. */
export function curveBetween(from: Placed, to: Placed): string {
  const { width, height } = NODE;
  const [y1, y2] = [from.y + height / 2, to.y + height / 2];
  if (from.x < to.x) {
    // It drops in the gap just after its own lane, and so passes behind no node of the lanes between.
    const [x1, gap] = [from.x + width, from.x + width + (LANE_WIDTH - width) / 2];
    const bend = Math.sign(y2 - y1) * Math.min(8, Math.abs(y2 - y1) / 2);
    return `M${x1},${y1} Q${gap},${y1} ${gap},${y1 + bend} V${y2 - bend} Q${gap},${y2} ${gap + 6},${y2} H${to.x}`;
  }
  if (from.x === to.x) {
    const side = from.x - 7;
    const isNext = to.y - from.y <= ROW_HEIGHT && to.y > from.y;
    if (isNext) return `M${from.x + width / 2},${from.y + height} V${to.y}`;
    return `M${from.x},${y1 + 8} Q${side},${y1 + 8} ${side},${y1 + 18} V${y2 - 18} Q${side},${y2 - 8} ${to.x},${y2 - 8}`;
  }
  // Back to an earlier lane, along the gap above the row that it ends in.
  const [x1, x2, gap] = [from.x + width / 2, to.x + width - 16, to.y - (ROW_HEIGHT - height) / 2 - 1];
  if (to.y <= from.y) return `M${from.x},${y1 + 8} L${to.x + width},${y2 + 8}`;
  return `M${x1},${from.y + height} V${gap - 3} Q${x1},${gap} ${x1 - 6},${gap} H${x2 + 4} Q${x2},${gap} ${x2},${to.y}`;
}

/** A likeness is drawn as a free curve, unlike any dependency. */
export function arcBetween(source: Placed, argument: Placed): string {
  const [x1, y1] = [source.x + NODE.width / 3, source.y + NODE.height];
  const y2 = argument.y + NODE.height - 8;
  return `M${x1},${y1} C${x1},${y2} ${x1},${y2} ${argument.x},${y2}`;
}
