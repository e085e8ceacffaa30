import type { Mode } from "../../flow/events/scalars.ts";
import type { Via } from "../../gate-worker/audit/index.ts";
import { Badge } from "../ui/badge.tsx";
import { History, Megaphone } from "../ui/icons.tsx";
import { Notice } from "../ui/notice.tsx";

const UNENFORCED = {
  import: "It was replayed from a trace, after the fact. The gate stopped nothing here.",
  report: "Someone else's gate reported it. The ledger proves that it was reported, and not that it is true.",
  observe: "The system was in observe mode, so the call went ahead whatever the verdict.",
};

export function ViaBadge({ via }: { via: Via }) {
  if (via === "gate") return null;
  return (
    <Badge icon={via === "import" ? History : Megaphone} title={UNENFORCED[via]}>
      {via === "import" ? "Imported" : "Reported"}
    </Badge>
  );
}

export function UnenforcedNotice({ via, mode }: { via: Via; mode?: Mode | undefined }) {
  if (via === "import") return <Notice title="Imported, not enforced.">{UNENFORCED.import}</Notice>;
  if (via === "report") return <Notice title="Reported, not enforced.">{UNENFORCED.report}</Notice>;
  return mode === "observe" ? <Notice title="Observed, not enforced.">{UNENFORCED.observe}</Notice> : null;
}
