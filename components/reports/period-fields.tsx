import { TextField } from "../ui/field.tsx";

export function PeriodFields({ timeZone, withoutEnd }: { timeZone: string; withoutEnd: string }) {
  return (
    <>
      <TextField type="date" name="from" label="First day" hint="Empty: from the start" />
      <TextField type="date" name="to" label="Last day" hint={`Included. Empty: ${withoutEnd}`} />
      <TextField name="timeZone" label="Time zone" defaultValue={timeZone} hint="Such as Europe/Berlin" required />
    </>
  );
}
