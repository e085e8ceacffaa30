import type { FormAction } from "../ui/action-form.tsx";
import { ActionForm, SubmitButton } from "../ui/action-form.tsx";
import { Card } from "../ui/card.tsx";
import { Confirm } from "./confirm.tsx";
import { Row, Rows } from "./rows.tsx";

interface WayBackProps {
  person: string;
  signOutAction: FormAction;
  signInLinkAction: FormAction;
}

/** What an admin does for someone who has lost a device. */
export function WayBack({ person, signOutAction, signInLinkAction }: WayBackProps) {
  return (
    <Card flush title="Logins">
      <Rows label="Logins">
        <Row
          title="A device is lost"
          aside={
            <Confirm action={signOutAction} fields={{ person }} verb="End all logins" warning="On every device." />
          }
        >
          End their logins, and revoke the key that it held.
        </Row>
        <Row
          title="They cannot sign in"
          aside={
            <ActionForm action={signInLinkAction} className="flex flex-col items-start gap-2 has-[[role]]:w-full">
              <input type="hidden" name="person" value={person} />
              <SubmitButton variant="secondary" size="small">
                Create sign-in link
              </SubmitButton>
            </ActionForm>
          }
        >
          A link signs in whoever opens it as this person, once, within a day. The ledger records that you made it.
        </Row>
      </Rows>
    </Card>
  );
}
