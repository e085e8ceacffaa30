"use client";

import clsx from "clsx";
import { createContext, type ReactNode, use } from "react";
import { shownText } from "../../gate-worker/approvals/browser.ts";
import type { ValueView } from "../../gate-worker/approvals/index.ts";
import type { Span } from "../../gate-worker/audit/index.ts";
import { Iban, isPlainIban } from "./iban.tsx";
import { MarkedText } from "./marked-text.tsx";

export type Openings = Readonly<Record<string, ValueView["opening"]>>;

const Shown = createContext<Openings>({});

/** One copy of the call's values, by argument. The page draws them from here, and the signature is made from here. */
export function ShownValues({ openings, children }: { openings: Openings; children: ReactNode }) {
  return <Shown value={openings}>{children}</Shown>;
}

export const useShownValues = (): Openings => use(Shown);

const LONGEST_HEADLINE = 60;

interface ShownValueProps extends Pick<ValueView, "name" | "form"> {
  lookAlikes: readonly Span[];
}

function Text({ text, form, lookAlikes }: Omit<ShownValueProps, "name"> & { text: string }) {
  if (text === "") return <span className="font-sans text-muted">Empty</span>;
  return form === "iban" && isPlainIban(text) ? (
    <Iban text={text} />
  ) : (
    <MarkedText text={text} lookAlikes={lookAlikes} />
  );
}

/** Never cut short and never in a box that scrolls: nothing that is signed may be out of sight. */
export function ShownValue({ name, form, lookAlikes }: ShownValueProps) {
  const opening = useShownValues()[name];
  if (!opening) return null;
  const text = shownText(opening.content);
  const isHeadline = form !== "prose" && text.length <= LONGEST_HEADLINE;
  return (
    <div
      data-testid={`value-${name}`}
      className={clsx("wrap-anywhere whitespace-pre-wrap font-mono", isHeadline && "font-semibold text-base")}
    >
      <Text text={text} form={form} lookAlikes={lookAlikes} />
    </div>
  );
}
