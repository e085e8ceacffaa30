import { Deliveries } from "../../../../components/approvals/deliveries.tsx";
import { ByWhom } from "../../../../components/settings/by-whom.tsx";
import { Confirm } from "../../../../components/settings/confirm.tsx";
import { ActionForm, SubmitButton } from "../../../../components/ui/action-form.tsx";
import { Card } from "../../../../components/ui/card.tsx";
import { Checkbox, FieldGroup, TextField } from "../../../../components/ui/field.tsx";
import { PageHeader } from "../../../../components/ui/page-header.tsx";
import { webhookOverview } from "../../../../gate-worker/approvals/index.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { namer } from "../../../../gate-worker/governance/index.ts";
import { requireAdmin } from "../admin.ts";
import { removeWebhookAction, setWebhookAction, testWebhookAction } from "./actions.ts";

export const metadata = { title: "Webhooks" };

export default async function WebhooksPage() {
  const { person } = await requireAdmin();
  const services = liveServices();
  const [webhook, nameOf] = await Promise.all([webhookOverview(services, person), namer(services)]);

  return (
    <>
      <PageHeader
        name="Webhooks"
        title={
          webhook ? `Notifications go to ${webhook.origin}.` : "Nobody is notified when a request needs a signature."
        }
      >
        A message goes out when a request opens, is about to expire or is decided, when a system's mode changes, and for
        each finding. It carries a link, and no content.
      </PageHeader>
      <Card
        title={webhook ? "Replace the address" : "Set an address"}
        description={webhook && "This also makes a new secret."}
      >
        <ActionForm action={setWebhookAction}>
          <TextField label="Address" name="url" type="url" required autoComplete="off" placeholder="https://" />
          <FieldGroup legend="Format">
            <Checkbox
              type="radio"
              name="format"
              value="standard"
              defaultChecked
              label="Standard Webhooks"
              hint="Signed JSON, for your own receiver"
            />
            <Checkbox
              type="radio"
              name="format"
              value="slack"
              label="Slack"
              hint="A line of text, for an incoming webhook"
            />
          </FieldGroup>
          <SubmitButton>Save</SubmitButton>
        </ActionForm>
      </Card>
      {webhook && (
        <Card
          flush
          title="Latest messages"
          description={
            <>
              In the {webhook.format === "slack" ? "Slack" : "standard"} format.{" "}
              <ByWhom verb="Set" event={webhook.set} nameOf={nameOf} />
            </>
          }
          actions={
            <>
              <ActionForm action={testWebhookAction} className="flex max-w-xs flex-col items-end gap-2">
                <SubmitButton variant="secondary" size="small" className="">
                  Send a test
                </SubmitButton>
              </ActionForm>
              <Confirm action={removeWebhookAction} fields={{}} verb="Remove" warning="Nobody will be notified." />
            </>
          }
        >
          <Deliveries deliveries={webhook.latest} />
        </Card>
      )}
    </>
  );
}
