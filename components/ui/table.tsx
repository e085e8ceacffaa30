import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** Scrolls sideways on a phone. Put it in a `<Card flush>`. */
export function Table({ label, head, children }: { label: string; head: ReactNode; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.
    <section aria-label={label} tabIndex={0} className="-outline-offset-2 relative overflow-x-auto max-lg:scroll-hint">
      <table aria-label={label} className="w-full text-[13px]">
        <thead>
          <tr>{head}</tr>
        </thead>
        <tbody className="[&>tr]:border-t">{children}</tbody>
      </table>
    </section>
  );
}

const CELL = "px-3 py-2 first:pl-4 last:pr-4";

export function Th({ numeric, className, ...props }: ComponentProps<"th"> & { numeric?: boolean | undefined }) {
  const align = numeric ? "text-right" : "text-left";
  return (
    <th
      scope="col"
      className={clsx(CELL, align, "whitespace-nowrap font-medium text-muted text-xs", className)}
      {...props}
    />
  );
}

export function Td({ numeric, className, ...props }: ComponentProps<"td"> & { numeric?: boolean | undefined }) {
  return (
    <td className={clsx(CELL, "align-baseline", numeric && "whitespace-nowrap text-right", className)} {...props} />
  );
}
