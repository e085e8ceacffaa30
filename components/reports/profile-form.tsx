import { PROFILE_FIELD_NAMES as NAMES, RISK_CLASS_NAMES } from "../../evidence/report/text/wording.ts";
import { RISK_CLASSES } from "../../flow/events/compliance.ts";
import type { SystemProfile } from "../../gate-worker/compliance/index.ts";
import { ActionForm, type ActionResult, SubmitButton } from "../ui/action-form.tsx";
import { SelectField, TextArea, TextField } from "../ui/field.tsx";

interface ProfileFormProps {
  action(data: FormData): Promise<ActionResult>;
  system: string;
  profile: SystemProfile;
  /** The profile's event. The fields start afresh when it changes. */
  version: number | undefined;
  mayEdit: boolean;
}

export function ProfileForm({ action, system, profile, version, mayEdit }: ProfileFormProps) {
  const field = (name: keyof SystemProfile) => ({ name, label: NAMES[name], defaultValue: profile[name] ?? "" });
  return (
    <ActionForm action={action}>
      <input type="hidden" name="system" value={system} />
      <fieldset key={version} disabled={!mayEdit} className="grid min-w-0 gap-3 sm:grid-cols-2">
        <TextField {...field("provider")} hint="Who developed it and put it into service" />
        <TextField {...field("deployer")} hint="Who uses it. This can be the provider too" />
        <TextArea {...field("purpose")} />
        <TextArea {...field("oversight")} />
        <TextField {...field("model")} />
        <TextField {...field("version")} />
        <SelectField {...field("riskClass")} hint="Moving money does not by itself make a system high-risk">
          <option value="">Not declared</option>
          {RISK_CLASSES.map((name) => (
            <option key={name} value={name}>
              {RISK_CLASS_NAMES[name]}
            </option>
          ))}
        </SelectField>
        <TextField
          {...field("retentionMonths")}
          label="Retention period, in calendar months"
          inputMode="numeric"
          hint="At least 6. Older content is destroyed for good, starting within a minute of saving. Empty: never"
        />
      </fieldset>
      {mayEdit && <SubmitButton>Save the profile</SubmitButton>}
    </ActionForm>
  );
}
