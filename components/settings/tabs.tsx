"use client";

import { usePathname } from "next/navigation";
import { Link } from "../ui/link.tsx";

export function Tabs({ tabs }: { tabs: readonly { href: string; name: string }[] }) {
  const path = usePathname();
  const current = tabs.findLast(({ href }) => path === href || path.startsWith(`${href}/`));
  return (
    <nav aria-label="Settings" className="flex flex-wrap gap-x-5 border-b">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          aria-current={tab === current ? "page" : undefined}
          className="-mb-px whitespace-nowrap border-transparent border-b-2 py-2 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
        >
          {tab.name}
        </Link>
      ))}
    </nav>
  );
}
