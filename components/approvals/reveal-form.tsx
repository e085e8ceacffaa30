import type { RequestView } from "../../gate-worker/approvals/index.ts";
import { ActionForm, type ActionResult, SubmitButton } from "../ui/action-form.tsx";
import { Card } from "../ui/card.tsx";
import { TextField } from "../ui/field.tsx";
import { Eye } from "../ui/icons.tsx";
import { Notice } from "../ui/notice.tsx";

export function RevealForm({ view, reveal }: { view: RequestView; reveal(data: FormData): Promise<ActionResult> }) {
  if (!view.withheld) return null;
  const { level, clearance, mayReveal } = view.withheld;
  if (!mayReveal) return <Notice>Its content is for its approvers, and for those with a role on this system.</Notice>;
  return (
    <Card
      title={`This request is ${level}, and your clearance is ${clearance}`}
      description="You can still read it. That you did, and why, is recorded in the ledger."
    >
      <ActionForm action={reveal} className="flex flex-wrap items-end gap-2">
        <input type="hidden" name="request" value={view.opened.index} />
        <TextField
          label="Why you need to see it"
          name="why"
          required
          defaultValue={view.part.decisions.length > 0 ? "To decide this request" : undefined}
          className="grow basis-56"
        />
        <SubmitButton className="">
          <Eye /> Show the request
        </SubmitButton>
      </ActionForm>
    </Card>
  );
}
