import type { NoteRow } from "../../gate-worker/audit/index.ts";
import { ShownValue } from "../content/shown-value.tsx";
import { Name } from "../principals/names.tsx";
import { ActionForm, type ActionResult, SubmitButton } from "../ui/action-form.tsx";
import { Card } from "../ui/card.tsx";
import { TextArea } from "../ui/field.tsx";
import { Time } from "../ui/time.tsx";

export function Note({ note: { author, time, note } }: { note: NoteRow }) {
  return (
    <div>
      <p className="mb-0.5 flex flex-wrap justify-between gap-x-3 text-[13px]">
        <Name of={author} />
        <span className="text-muted">
          <Time value={time} precision="minute" />
        </span>
      </p>
      <ShownValue value={note} />
    </div>
  );
}

/** Without `add`, the viewer may only read them. */
export function Notes({
  notes,
  add,
}: {
  notes: readonly NoteRow[];
  add: ((data: FormData) => Promise<ActionResult>) | undefined;
}) {
  if (notes.length === 0 && !add) return null;
  return (
    <Card title="Notes">
      <div className="flex flex-col gap-4">
        {notes.map((note) => (
          <Note key={note.index} note={note} />
        ))}
        {add && (
          <ActionForm action={add} className="flex flex-col gap-2 print:hidden">
            <TextArea label="New note" name="note" rows={2} required hint="A note is an event. It cannot be edited." />
            <SubmitButton variant="secondary">Add note</SubmitButton>
          </ActionForm>
        )}
      </div>
    </Card>
  );
}
