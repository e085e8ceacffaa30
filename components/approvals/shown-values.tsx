"use client";

import clsx from "clsx";
import { createContext, type ReactNode, use } from "react";
import type { Span } from "../../gate-worker/approvals/view/characters.ts";
import type { ValueView } from "../../gate-worker/approvals/view/content.ts";
import { shownText } from "../../gate-worker/approvals/view/shown-text.ts";
import { MarkedText } from "./marked-text.tsx";

export type Openings = Readonly<Record<string, ValueView["opening"]>>;

const Shown = createContext<Openings>({});

/** One copy of the call's values, by argument. The page draws them from here, and the signature is made from here. */
export function ShownValues({ openings, children }: { openings: Openings; children: ReactNode }) {
  return <Shown value={openings}>{children}</Shown>;
}

export const useShownValues = (): Openings => use(Shown);

const LONGEST_HEADLINE = 60;

/** Never cut short and never in a box that scrolls: nothing that is signed may be out of sight. */
export function ShownValue({
  name,
  lookAlikes,
  isSigned,
}: {
  name: string;
  lookAlikes: readonly Span[];
  isSigned: boolean;
}) {
  const opening = useShownValues()[name];
  if (!opening) return null;
  const text = shownText(opening.content);
  const isHeadline = isSigned && text.length <= LONGEST_HEADLINE;
  return (
    <div
      data-testid={`value-${name}`}
      className={clsx(
        "wrap-anywhere whitespace-pre-wrap font-mono",
        isHeadline ? "font-semibold text-base" : "text-[13px]",
      )}
    >
      {text === "" ? (
        <span className="font-sans text-muted">Empty</span>
      ) : (
        <MarkedText text={text} lookAlikes={lookAlikes} />
      )}
    </div>
  );
}
