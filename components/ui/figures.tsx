import type { ReactNode } from "react";
import { Link } from "./link.tsx";

/** A row of headline numbers. */
export function Figures({ children }: { children: ReactNode }) {
  return (
    <div className="overflow-hidden rounded-lg border bg-surface">
      <ul className="-mr-px -mb-px flex flex-wrap">{children}</ul>
    </div>
  );
}

interface FigureProps {
  name: string;
  value: ReactNode;
  note?: ReactNode;
  /** The list that the number counts. */
  href?: string | undefined;
}

export function Figure({ name, value, note, href }: FigureProps) {
  const figure = (
    <>
      <span className="block text-[13px] text-muted">{name}</span>{" "}
      <span className="mt-0.5 block font-semibold text-xl tracking-tight">{value}</span>{" "}
      {note && <span className="block text-muted text-xs">{note}</span>}
    </>
  );
  return (
    <li className="grow basis-36 border-r border-b">
      {href ? (
        <Link href={href} className="block h-full px-4 py-3 -outline-offset-2 hover:bg-sunken">
          {figure}
        </Link>
      ) : (
        <div className="px-4 py-3">{figure}</div>
      )}
    </li>
  );
}
