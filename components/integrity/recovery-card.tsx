import { explainRecovery } from "../../flow/explain/recovery.ts";
import type { Recovery } from "../../flow/governance/recovery.ts";
import { ActionForm, type ActionResult, SubmitButton } from "../ui/action-form.tsx";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { TextArea } from "../ui/field.tsx";
import { Link } from "../ui/link.tsx";
import { Time } from "../ui/time.tsx";

interface RecoveryCardProps {
  /** Oldest first. */
  recoveries: readonly Recovery[];
  /** Empty once the newest is reviewed. */
  checklist: readonly string[];
  /** Absent for a viewer who may not review. */
  review: ((data: FormData) => Promise<ActionResult>) | undefined;
  nameOf(actor: string): string;
}

export function RecoveryCard({ recoveries, checklist, review, nameOf }: RecoveryCardProps) {
  return (
    <Card id="recovery" title="Recovery after a restore">
      <ul className="flex flex-col gap-3">
        {recoveries.toReversed().map(({ recovered, reviewed }) => (
          <li key={recovered.index} className="wrap-anywhere flex flex-col gap-1">
            <p className="flex flex-wrap items-center gap-2">
              {recovered.body.successor ? <Badge tone="danger">Gap</Badge> : <Badge tone="warning">Content lost</Badge>}
              <Link href={`/events/${recovered.index}`}>Event {recovered.index}</Link>
              <Time value={recovered.time} />
            </p>
            <p>{explainRecovery(recovered)}</p>
            {reviewed && (
              <p className="text-muted">
                <Link href={`/events/${reviewed.index}`}>Reviewed</Link> by {nameOf(reviewed.actor)},{" "}
                <Time value={reviewed.time} />
              </p>
            )}
          </li>
        ))}
      </ul>
      {checklist.length > 0 && (
        <div className="mt-4 flex flex-col gap-3 border-t pt-4">
          <h3 className="font-medium">No system can be resumed until an admin has seen to this</h3>
          <ul className="flex list-disc flex-col gap-1 pl-5">
            {checklist.map((item) => (
              <li key={item}>{item}</li>
            ))}
          </ul>
          {review && (
            <ActionForm action={review}>
              <TextArea
                name="note"
                label="What you checked"
                hint="It is recorded under your name. Each system is then resumed in Settings."
                required
              />
              <SubmitButton>Record the review</SubmitButton>
            </ActionForm>
          )}
        </div>
      )}
    </Card>
  );
}
