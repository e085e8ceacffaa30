import { Link } from "./link.tsx";

interface TabsProps {
  label: string;
  tabs: readonly { readonly href: string; readonly name: string }[];
  /** The name of the tab that is shown. */
  current: string;
}

/** Each tab is a page of its own, so that it has an address. */
export function Tabs({ label, tabs, current }: TabsProps) {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-5 border-b print:hidden">
      {tabs.map(({ href, name }) => (
        <Link
          key={href}
          href={href}
          aria-current={name === current ? "page" : undefined}
          className="-mb-px border-transparent border-b-2 py-2 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
        >
          {name}
        </Link>
      ))}
    </nav>
  );
}
