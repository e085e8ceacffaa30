import type { EventDetail } from "../../gate-worker/audit/index.ts";
import { Names } from "../principals/names.tsx";
import { Description, DescriptionList } from "../ui/description-list.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { LabelBadge } from "../ui/label-badge.tsx";
import { Time } from "../ui/time.tsx";
import { RowFacts } from "./row-facts.tsx";

export function EventFacts({ detail: { row, call, request, policy } }: { detail: EventDetail }) {
  return (
    <DescriptionList>
      <RowFacts row={row} person={call?.person ?? request?.person} />
      {row.label && row.type !== "call.decided" && (
        <Description term="Label">
          <LabelBadge label={row.label} />
        </Description>
      )}
      {policy && row.run && (
        <Description term="Policy">
          <EventLink index={policy.tree}>Version {policy.tree}</EventLink>, in force since{" "}
          <Time value={policy.since} precision="day" />, applied by <Names of={policy.appliedBy} />
        </Description>
      )}
    </DescriptionList>
  );
}
