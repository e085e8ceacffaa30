import { listHref } from "../list/list.ts";
import { Tabs } from "../ui/tabs.tsx";

export function PrincipalTabs({
  current,
  period = "",
}: {
  current: "Trust injected" | "Signers" | "Access";
  period?: string;
}) {
  const tabs = [
    { name: "Trust injected", href: listHref("/principals", period) },
    { name: "Signers", href: listHref("/principals/signers", period) },
    { name: "Access", href: "/principals/access" },
  ];
  return <Tabs label="Views of the principals" tabs={tabs} current={current} />;
}
