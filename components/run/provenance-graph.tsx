"use client";

import clsx from "clsx";
import { useEffect, useMemo, useRef } from "react";
import type { RunView } from "../../gate-worker/audit/index.ts";
import { NodeBox } from "./graph-node.tsx";
import { arcBetween, curveBetween, LANES, laneLeft, layOut, NODE, type Placed, WIDTH } from "./layout.ts";
import { scrollWithin } from "./standpoint.ts";

const Arrowhead = ({ id, className }: { id: string; className: string }) => (
  <marker id={id} markerUnits="userSpaceOnUse" markerWidth="6" markerHeight="6" refX="5.5" refY="3" orient="auto">
    <path d="M0,0 L6,3 L0,6 z" className={className} />
  </marker>
);

/** A parent that is not drawn shows as a short dotted line. */
const stubAbove = ({ x, y }: Placed) => `M${x - 14},${y + 2} L${x},${y + 10}`;

function Edges({ view: { picked, appearances }, placed }: { view: RunView; placed: ReadonlyMap<string, Placed> }) {
  const path = new Set(picked?.path);
  const dependencies = [...placed.values()]
    .flatMap((to) => to.node.parents.map((parent) => ({ parent, to, isLit: path.has(to.node.id) })))
    .sort((a, b) => Number(a.isLit) - Number(b.isLit));
  return (
    <>
      {dependencies.map(({ parent, to, isLit }) => {
        const from = placed.get(parent);
        return (
          <path
            key={`${parent} ${to.node.id}`}
            d={from ? curveBetween(from, to) : stubAbove(to)}
            strokeDasharray={from ? undefined : "1 3"}
            markerEnd={isLit ? "url(#lit)" : "url(#unlit)"}
            className={isLit ? "stroke-[1.75] stroke-accent" : "stroke-muted/50"}
          />
        );
      })}
      {appearances.map(({ argument, source }) => {
        const [from, to] = [placed.get(source), placed.get(argument)];
        const isLit = argument === picked?.node.id;
        if (!from || !to) return null;
        return (
          <g key={`${source} ${argument}`} data-appears-in={source}>
            <path
              d={arcBetween(from, to)}
              strokeDasharray="5 4"
              className={isLit ? "stroke-2 stroke-warning" : "stroke-warning/45"}
            />
            {isLit && (
              <text x={to.x - 96} y={to.y + NODE.height + 3} className="fill-warning font-medium text-[11px]">
                appears in
              </text>
            )}
          </g>
        );
      })}
    </>
  );
}

export function GraphLegend() {
  const line = (look: string) => <span className={clsx("inline-block w-5 border-t-2", look)} />;
  return (
    <p className="flex items-center gap-1.5 text-muted text-xs">
      {line("border-accent")} depends on {line("ml-2 border-warning border-dashed")} appears in
    </p>
  );
}

export function ProvenanceGraph({ view, at }: { view: RunView; at: number }) {
  const { placed, height } = useMemo(() => layOut(view.nodes), [view.nodes]);
  const box = useRef<HTMLDivElement>(null);
  const newest = view.nodes.findLast(({ index }) => index <= at)?.index;
  useEffect(() => scrollWithin(box.current, `[data-event="${newest}"]`), [newest]);
  const path = new Set(view.picked?.path);

  return (
    <div ref={box} className="relative max-h-[max(24rem,100dvh-24.5rem)] overflow-auto">
      <div aria-hidden className="sticky top-0 z-10 h-7 min-w-full border-b bg-surface" style={{ width: WIDTH }}>
        <div className="relative mx-auto" style={{ width: WIDTH }}>
          {LANES.map((name, lane) => (
            <span
              key={name}
              className="absolute top-1.5 font-medium text-muted text-xs"
              style={{ left: laneLeft(lane) }}
            >
              {name}
            </span>
          ))}
        </div>
      </div>
      <div className="relative mx-auto" style={{ width: WIDTH, height }}>
        <svg aria-hidden="true" width={WIDTH} height={height} fill="none" className="absolute">
          <Arrowhead id="lit" className="fill-accent" />
          <Arrowhead id="unlit" className="fill-muted/60" />
          <Edges view={view} placed={placed} />
        </svg>
        <ol aria-label="Nodes">
          {[...placed].map(([id, one]) => (
            <NodeBox
              key={id}
              placed={one}
              isPicked={id === view.picked?.node.id}
              isOnPath={path.has(id)}
              isLater={(one.node.serves ?? one.node.index) > at}
            />
          ))}
        </ol>
      </div>
    </div>
  );
}
