import { maySee, type Viewer } from "../../gate-worker/governance/index.ts";
import { Tabs } from "../ui/tabs.tsx";

const ERASURE = { href: "/reports/erasure", name: "Subject search and erasure" } as const;

const TABS = [
  { href: "/reports", name: "Reports" },
  { href: "/reports/profiles", name: "System profiles" },
  { href: "/reports/holds", name: "Legal holds" },
  ERASURE,
] as const;

export function ReportTabs({ viewer, current }: { viewer: Viewer; current: (typeof TABS)[number]["name"] }) {
  const tabs = TABS.filter((tab) => tab !== ERASURE || maySee(viewer, ["compliance"]));
  return <Tabs label="Reports" tabs={tabs} current={current} />;
}
