"use client";

import { useRouter } from "next/navigation";
import { useEffect, useRef, useState, useTransition } from "react";
import type { RunView } from "../../gate-worker/audit/index.ts";
import { useInZone } from "../time/time-zone.tsx";
import { Card } from "../ui/card.tsx";
import { ProgressBar } from "../ui/link.tsx";
import { Empty } from "../ui/states.tsx";
import { Conversation } from "./conversation.tsx";
import { Moment } from "./moment.tsx";
import { PickedCard } from "./picked.tsx";
import { GraphLegend, ProvenanceGraph } from "./provenance-graph.tsx";
import { standpointHref } from "./standpoint.ts";

/** How long the slider rests before the address follows it. */
const REST_MS = 150;

/** Within the events that are drawn the slider answers at once. Beyond them, the server sends that stretch. */
function useSlider(view: RunView) {
  const router = useRouter();
  const inZone = useInZone();
  const [moved, setMoved] = useState<{ position: number; from: RunView }>();
  const [isPending, startTransition] = useTransition();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  const addressed = view.steps.find(({ row }) => row.index === view.at);
  const isAhead = moved && (moved.from === view || timer.current !== undefined || isPending);
  const position = isAhead ? moved.position : (addressed?.position ?? 0);
  function slide(to: number) {
    setMoved({ position: to, from: view });
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      timer.current = undefined;
      const drawn = view.steps.find((step) => step.position === to);
      const where = drawn ? { at: drawn.row.index } : { step: to };
      const href = standpointHref({ ...where, pick: view.picked?.node.id ?? "" });
      startTransition(() => router.replace(inZone(href), { scroll: false }));
    }, REST_MS);
  }
  const step = view.steps.find((one) => one.position === position);
  return { position, slide, step: step ?? addressed, isLoading: !step };
}

export function RunExplorer({ view }: { view: RunView }) {
  const { position, slide, step, isLoading } = useSlider(view);
  const at = step?.row.index ?? view.at;
  return (
    <>
      <section aria-label="Label state" className="flex flex-col gap-2 rounded-lg border bg-surface px-4 py-3">
        <input
          type="range"
          aria-label="Event"
          aria-valuetext={`${position + 1} of ${view.totals.events}`}
          min={0}
          max={view.totals.events - 1}
          value={position}
          onChange={({ target }) => slide(target.valueAsNumber)}
          className="h-6 w-full accent-accent"
        />
        {step && <Moment step={step} />}
        {isLoading && <ProgressBar />}
      </section>
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_minmax(0,min(60%,46rem))]">
        <Conversation view={view} at={at} />
        <div className="flex min-w-0 flex-col gap-4 xl:sticky xl:top-4">
          {view.picked && <PickedCard view={view} picked={view.picked} at={at} />}
          <Card
            flush
            title="Provenance"
            description={!view.picked && "Select an argument or a node to light up its path."}
            actions={<GraphLegend />}
          >
            {view.nodes.length > 0 ? <ProvenanceGraph view={view} at={at} /> : <Empty title="No value or call yet." />}
          </Card>
        </div>
      </div>
    </>
  );
}
