"use client";

import { usePathname } from "next/navigation";
import { Tabs } from "../ui/tabs.tsx";

/** For the layout, which does not know the page that it surrounds. */
export function SettingsTabs({ tabs }: { tabs: readonly { href: string; name: string }[] }) {
  const path = usePathname();
  const current = tabs.findLast(({ href }) => path === href || path.startsWith(`${href}/`));
  return <Tabs label="Settings" tabs={tabs} current={current?.name ?? ""} />;
}
