"use client";

import type { ReactNode } from "react";
import type { Row } from "../../gate-worker/audit/index.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { ChevronDown, ChevronUp, X } from "../ui/icons.tsx";
import type { Stepping } from "./stepping.ts";

interface SidePanelProps<R extends Row> {
  title: string;
  href: string;
  stepping: Stepping<R>;
  children: ReactNode;
}

export function SidePanel<R extends Row>({ title, href, stepping, children }: SidePanelProps<R>) {
  const { toPrevious, toNext, choose } = stepping;
  return (
    <aside
      aria-label="Chosen row"
      className="fixed inset-y-0 right-0 z-40 flex w-full flex-col border-l bg-surface shadow-2xl sm:w-[29rem] print:hidden"
    >
      <div className="flex h-13 shrink-0 items-center gap-1 border-b pr-2 pl-4">
        <h2 aria-live="polite" className="grow font-semibold first-letter:uppercase">
          {title}
        </h2>
        <ButtonLink href={href} size="small" variant="primary" className="mr-1">
          Open its page
        </ButtonLink>
        <Button
          variant="quiet"
          size="small"
          aria-label="Previous row"
          title="Previous (k)"
          disabled={!toPrevious}
          onClick={toPrevious}
        >
          <ChevronUp />
        </Button>
        <Button variant="quiet" size="small" aria-label="Next row" title="Next (j)" disabled={!toNext} onClick={toNext}>
          <ChevronDown />
        </Button>
        <Button variant="quiet" size="small" aria-label="Close" title="Close (Esc)" onClick={() => choose(undefined)}>
          <X />
        </Button>
      </div>
      <div className="flex flex-col gap-4 overflow-y-auto p-4">{children}</div>
    </aside>
  );
}
