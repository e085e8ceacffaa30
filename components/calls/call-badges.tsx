import type { CallRow } from "../../gate-worker/audit/index.ts";
import { Badge } from "../ui/badge.tsx";
import { Check, CircleHelp, X } from "../ui/icons.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { VerdictBadge } from "../ui/verdict-badge.tsx";

export const CallVerdict = ({ call }: { call: CallRow }) => (
  <VerdictBadge verdict={call.verdict} mode={call.mode} imported={call.via === "import"} />
);

export function ToolName({ call: { tool, isDeclared } }: { call: CallRow }) {
  if (tool === null) return <span className="text-muted">an undeclared tool</span>;
  return (
    <>
      <code className="font-medium">
        <Untrusted className="whitespace-nowrap">{tool}</Untrusted>
      </code>
      {!isDeclared && <span className="text-muted text-xs"> undeclared</span>}
    </>
  );
}

export function OutcomeBadge({ outcome }: { outcome: CallRow["outcome"] }) {
  switch (outcome) {
    case "none":
      return null;
    case "ok":
      return <Badge icon={Check}>Done</Badge>;
    case "error":
      return (
        <Badge tone="danger" icon={X}>
          Failed
        </Badge>
      );
    case "aborted":
      return (
        <Badge icon={X} title="It was allowed, and aborted before it started">
          Not run
        </Badge>
      );
    case "missing":
      return (
        <Badge tone="warning" icon={CircleHelp} title="It went ahead, and the caller has not said how it ended">
          No outcome
        </Badge>
      );
  }
}
