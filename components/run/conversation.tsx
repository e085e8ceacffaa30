"use client";

import clsx from "clsx";
import { useEffect, useRef } from "react";
import { formatCount } from "../../flow/wording.ts";
import type { RunView } from "../../gate-worker/audit/index.ts";
import { ButtonLink } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { scrollWithin, standpointHref } from "./standpoint.ts";
import { StepItem } from "./step.tsx";

export function Conversation({ view, at }: { view: RunView; at: number }) {
  const { steps, totals, picked } = view;
  const [first, until] = [steps[0]?.position ?? 0, (steps.at(-1)?.position ?? 0) + 1];
  const box = useRef<HTMLOListElement>(null);
  useEffect(() => scrollWithin(box.current, `[data-event="${at}"]`), [at]);
  const turn = (step: number, name: string) => (
    <ButtonLink size="small" scroll={false} href={standpointHref({ step, pick: picked?.node.id })}>
      {name}
    </ButtonLink>
  );
  const paging = steps.length < totals.events && (
    <>
      <span className="text-muted">
        {formatCount(first + 1)}–{formatCount(until)} of {formatCount(totals.events)}
      </span>
      {first > 0 && turn(first - 1, "Earlier")}
      {until < totals.events && turn(until, "Later")}
    </>
  );
  return (
    <Card flush title="Conversation" actions={paging}>
      <ol
        ref={box}
        aria-label="Events"
        className={clsx(
          "relative overflow-y-auto text-[13px] xl:max-h-[max(24rem,100dvh-22rem)]",
          paging && "max-h-[70dvh]",
        )}
      >
        {steps.map((step) => (
          <StepItem key={step.row.index} step={step} view={view} at={at} />
        ))}
      </ol>
    </Card>
  );
}
