import type { Mode } from "../../flow/events/scalars.ts";
import type { SystemMode } from "../../gate-worker/governance/index.ts";
import type { FormAction } from "../ui/action-form.tsx";
import { ActionForm, SubmitButton } from "../ui/action-form.tsx";
import { Badge, type Tone } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { TextField } from "../ui/field.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { ByWhom, type Namer } from "./by-whom.tsx";

const MODE_WORDS: Record<Mode, { name: string; tone: Tone; means: string }> = {
  enforce: { name: "Enforcing", tone: "ok", means: "Calls that the policy blocks do not go ahead." },
  observe: { name: "Observing", tone: "warning", means: "Verdicts are recorded, and every call goes ahead." },
  stopped: { name: "Stopped", tone: "danger", means: "Every call is blocked." },
};

/** The first is what Enter does, so it never loosens more than the others. */
const MOVES: Record<Mode, readonly { to: Mode; label: string; variant: "danger" | "primary" | "secondary" }[]> = {
  enforce: [
    { to: "stopped", label: "Stop", variant: "danger" },
    { to: "observe", label: "Observe only", variant: "secondary" },
  ],
  observe: [
    { to: "stopped", label: "Stop", variant: "danger" },
    { to: "enforce", label: "Enforce", variant: "secondary" },
  ],
  stopped: [
    { to: "enforce", label: "Resume and enforce", variant: "primary" },
    { to: "observe", label: "Resume and observe only", variant: "secondary" },
  ],
};

export function ModeControl({ system, nameOf, action }: { system: SystemMode; nameOf: Namer; action: FormAction }) {
  const { name, mode, changed, reason } = system;
  const words = MODE_WORDS[mode];
  return (
    <Card
      id={name}
      title={
        <>
          <span className="wrap-anywhere mr-1">{name}</span> <Badge tone={words.tone}>{words.name}</Badge>
        </>
      }
      description={
        <>
          {words.means} {changed && <ByWhom verb="Set" event={changed} nameOf={nameOf} />}
          {reason && (
            <q>
              <Untrusted>{reason}</Untrusted>
            </q>
          )}
        </>
      }
    >
      <ActionForm action={action} className="flex flex-wrap items-end gap-2">
        <input type="hidden" name="system" value={name} />
        <input type="hidden" name="from" value={mode} />
        <TextField
          label="Reason"
          name="reason"
          maxLength={2000}
          autoComplete="off"
          required
          className="grow basis-72"
        />
        {MOVES[mode].map(({ to, label, variant }) => (
          <SubmitButton key={to} name="mode" value={to} variant={variant} className="">
            {label}
          </SubmitButton>
        ))}
      </ActionForm>
    </Card>
  );
}
