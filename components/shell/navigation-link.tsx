"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "../ui/link.tsx";

interface NavigationLinkProps {
  href: string;
  /** Every link of the navigation. The longest that leads to this page is the current one. */
  among: readonly string[];
  children: ReactNode;
}

export function NavigationLink({ href, among, children }: NavigationLinkProps) {
  const path = usePathname();
  const leadsHere = (link: string) => path === link || path.startsWith(`${link}/`);
  const isCurrent = leadsHere(href) && !among.some((other) => other.length > href.length && leadsHere(other));
  return (
    <Link
      href={href}
      aria-current={isCurrent ? "page" : undefined}
      className="flex items-center gap-2.5 rounded-md px-2 py-2.5 hover:bg-sunken aria-[current]:bg-accent-soft aria-[current]:font-medium aria-[current]:text-accent lg:py-1.5"
    >
      {children}
    </Link>
  );
}
