import type { Mode } from "../../flow/events/scalars.ts";
import { Badge } from "./badge.tsx";
import { Ban, Check, Eye, Globe } from "./icons.tsx";

interface VerdictProps {
  verdict: "allow" | "block";
  mode?: Mode | undefined;
  imported?: boolean | undefined;
}

/** A verdict that stopped nothing never looks like one that did. */
export function VerdictBadge({ verdict, mode, imported }: VerdictProps) {
  if (mode !== "observe" && !imported) {
    return verdict === "allow" ? (
      <Badge tone="ok" icon={Check}>
        Allowed
      </Badge>
    ) : (
      <Badge tone="danger" icon={Ban}>
        Blocked
      </Badge>
    );
  }
  const title = imported ? "Imported: judged after the fact, and not enforced" : "Observed: recorded, and not enforced";
  return (
    <Badge tone={verdict === "allow" ? "neutral" : "warning"} icon={Eye} title={title}>
      {verdict === "allow" ? "Would allow" : "Would block"}
    </Badge>
  );
}

export function BrowserKeyBadge() {
  return (
    <Badge tone="warning" icon={Globe} title="Signed with a key kept in a browser, which is weaker than a passkey">
      Browser key
    </Badge>
  );
}
