import type { ReactNode } from "react";
import { ChevronRight } from "./icons.tsx";
import { Link } from "./link.tsx";

interface PageHeaderProps {
  /** The page's short name, such as "Calls" or "Event 412". */
  name: ReactNode;
  /** The page's answer, in a sentence. */
  title: ReactNode;
  parent?: { href: string; name: string };
  actions?: ReactNode;
  /** A line or two more, or badges. */
  children?: ReactNode;
}

export function PageHeader({ name, title, parent, actions, children }: PageHeaderProps) {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 max-w-4xl grow basis-md">
        <h1>
          <span className="mb-1 flex items-center gap-1 font-medium text-[13px] text-muted">
            {parent && (
              <>
                <Link href={parent.href} className="hover:text-ink hover:underline">
                  {parent.name}
                </Link>
                <ChevronRight className="size-3.5" />
              </>
            )}
            {name}
          </span>{" "}
          <span className="wrap-anywhere block text-pretty font-semibold text-lg leading-snug tracking-tight lg:text-xl">
            {title}
          </span>
        </h1>
        {children && <div className="mt-1.5 text-muted">{children}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>}
    </div>
  );
}
