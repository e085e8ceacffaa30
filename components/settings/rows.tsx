import clsx from "clsx";
import type { ReactNode } from "react";

/** A list for a `<Card flush>` whose rows, unlike a table's, keep their buttons in view on a phone. */
export function Rows({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul aria-label={label} className="divide-y">
      {children}
    </ul>
  );
}

interface RowProps {
  title: ReactNode;
  /** No longer in force. */
  past?: boolean;
  aside?: ReactNode;
  children?: ReactNode;
}

export function Row({ title, past, aside, children }: RowProps) {
  return (
    <li className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 py-2.5">
      <div className="wrap-anywhere min-w-0 grow basis-52">
        <div className={clsx("flex flex-wrap items-center gap-x-2 gap-y-1 font-medium", past && "text-muted")}>
          {title}
        </div>
        <div className="text-[13px] text-muted">{children}</div>
      </div>
      {aside}
    </li>
  );
}
