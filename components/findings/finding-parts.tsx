import type { FindingRow } from "../../gate-worker/audit/index.ts";
import { Note } from "../events/notes.tsx";
import { Name } from "../principals/names.tsx";
import { ActionForm, type ActionResult, SubmitButton } from "../ui/action-form.tsx";
import { Badge } from "../ui/badge.tsx";
import { Description, DescriptionList } from "../ui/description-list.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { TextArea } from "../ui/field.tsx";
import { Check, OctagonAlert, TriangleAlert } from "../ui/icons.tsx";

export type Acknowledge = (data: FormData) => Promise<ActionResult>;

export function SeverityBadge({ severity }: Pick<FindingRow, "severity">) {
  return severity === "critical" ? (
    <Badge tone="danger" icon={OctagonAlert}>
      Critical
    </Badge>
  ) : (
    <Badge tone="warning" icon={TriangleAlert}>
      Warning
    </Badge>
  );
}

export function FindingStatus({ finding }: { finding: FindingRow }) {
  return finding.acknowledged ? <Badge icon={Check}>Acknowledged</Badge> : <Badge tone="accent">Open</Badge>;
}

/** Without `acknowledge`, the viewer may not. */
export function FindingBody({ finding, acknowledge }: { finding: FindingRow; acknowledge: Acknowledge | undefined }) {
  return (
    <div className="flex flex-col gap-4">
      <p>{finding.detail}</p>
      <DescriptionList>
        <Description term="Status">
          <SeverityBadge severity={finding.severity} /> <FindingStatus finding={finding} />
        </Description>
        {finding.principal && (
          <Description term="Concerns">
            <Name of={finding.principal} />
          </Description>
        )}
        {finding.events.length > 0 && (
          <Description term="Shown by events">
            <span className="flex flex-wrap gap-x-3 gap-y-1">
              {[...new Set(finding.events)].map((index) => (
                <EventLink key={index} index={index}>
                  {index}
                </EventLink>
              ))}
            </span>
          </Description>
        )}
      </DescriptionList>
      {finding.acknowledged && <Note note={finding.acknowledged} />}
      {!finding.acknowledged && acknowledge && (
        <ActionForm key={finding.index} action={acknowledge}>
          <input type="hidden" name="event" value={finding.index} />
          <TextArea
            label="What you found, or did"
            name="note"
            required
            hint="The finding stays in the ledger, with your note beside it."
          />
          <SubmitButton>Acknowledge</SubmitButton>
        </ActionForm>
      )}
    </div>
  );
}
