import type { EventRow } from "../../gate-worker/audit/index.ts";
import { Badge } from "../ui/badge.tsx";
import { BadgeCheck } from "../ui/icons.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { ViaBadge } from "./via.tsx";

/** The sentence holds people's names, which they chose themselves. */
export function EventSummary({ row }: { row: EventRow }) {
  return (
    <>
      <Untrusted className={row.verdict === "block" ? "text-danger" : ""}>{row.summary}</Untrusted>{" "}
      {row.injection && (
        <Badge tone="accent" icon={BadgeCheck} title="Something became more trusted or less secret">
          Trust injection
        </Badge>
      )}{" "}
      <ViaBadge via={row.via} />
    </>
  );
}
