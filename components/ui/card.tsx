import clsx from "clsx";
import type { ReactNode } from "react";
import { ChevronRight } from "./icons.tsx";

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table or a list that runs from edge to edge. */
  flush?: boolean;
  id?: string;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, id, className, children }: CardProps) {
  return (
    <section id={id} className={clsx("min-w-0 rounded-lg border bg-surface", flush && "overflow-hidden", className)}>
      {title && (
        <div
          className={clsx("flex flex-wrap items-start justify-between gap-x-4 gap-y-2 px-4 pt-3.5", flush && "pb-3")}
        >
          <div className="min-w-0 grow basis-40">
            <h2 className="font-semibold">{title}</h2>
            {description && <p className="mt-0.5 text-[13px] text-muted">{description}</p>}
          </div>
          {actions && (
            <div className="flex flex-wrap items-center gap-x-3 gap-y-2 text-[13px] print:hidden">{actions}</div>
          )}
        </div>
      )}
      <div className={clsx(!flush && "p-4", title && (flush ? "border-t" : "pt-3"))}>{children}</div>
    </section>
  );
}

/** What is one click deeper, such as hashes and proofs. */
export function Disclosure({ summary, open, children }: { summary: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details open={open} className="min-w-0 open:[&>summary>svg]:rotate-90">
      <summary className="flex w-fit list-none items-center gap-1 rounded-sm font-medium text-[13px] text-muted hover:text-ink">
        <ChevronRight className="size-4 shrink-0" />
        {summary}
      </summary>
      <div className="mt-3">{children}</div>
    </details>
  );
}
