import { IncidentWarnings } from "../../../../components/cases/incident-warning.tsx";
import { ApiKeyList } from "../../../../components/settings/api-key-list.tsx";
import { RightFields } from "../../../../components/settings/right-fields.tsx";
import { ActionForm, SubmitButton } from "../../../../components/ui/action-form.tsx";
import { Card } from "../../../../components/ui/card.tsx";
import { SelectField, TextField } from "../../../../components/ui/field.tsx";
import { PageHeader } from "../../../../components/ui/page-header.tsx";
import { listIncidentWarnings } from "../../../../flow/cases/incident.ts";
import { counted } from "../../../../flow/wording.ts";
import { isKeyInForce, listKeys } from "../../../../gate-worker/audit/index.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import {
  DEFAULT_OVERLAP,
  feedsInPolicies,
  namer,
  sourcesInPolicies,
} from "../../../../gate-worker/governance/index.ts";
import { requireAdmin } from "../admin.ts";
import { createKeyAction, replaceKeyAction, revokeKeyAction } from "./actions.ts";

export const metadata = { title: "API keys" };

export default async function KeysPage() {
  await requireAdmin();
  const services = liveServices();
  const { governance } = services.gate;
  const [keys, nameOf] = await Promise.all([listKeys(services), namer(services)]);
  const inForce = keys.filter(isKeyInForce).length;
  const expiring = keys.filter(({ status }) => status === "expiring").length;
  const soon = expiring > 0 ? `, and ${counted(expiring, "expires", "expire")} within two weeks` : "";
  const replaceable = keys.filter(({ revoked, replaced }) => !revoked && !replaced);

  return (
    <>
      <PageHeader
        name="API keys"
        title={inForce > 0 ? `${counted(inForce, "key is", "keys are")} in force${soon}.` : "No key is in force."}
      >
        An agent sends its key with every request, and the key answers for what it attests.
      </PageHeader>
      {keys.length > 0 && (
        <Card flush>
          <ApiKeyList keys={keys} nameOf={nameOf} revokeAction={revokeKeyAction} />
        </Card>
      )}
      <IncidentWarnings warnings={listIncidentWarnings(governance, ...governance.systems.keys())} />
      <Card title="Create a key">
        <ActionForm action={createKeyAction} className="flex flex-col gap-4">
          <TextField
            label="Name"
            name="name"
            autoComplete="off"
            required
            className="max-w-md"
            hint="As auditors will see it."
          />
          <TextField
            label="Expires"
            name="expires"
            autoComplete="off"
            className="max-w-md"
            hint="Optional. A duration such as 90d, or a last day such as 2027-03-31 (UTC)."
          />
          <RightFields
            systems={[...governance.systems.keys()]}
            sources={sourcesInPolicies(governance)}
            feeds={feedsInPolicies(governance)}
          />
          <SubmitButton>Create key</SubmitButton>
        </ActionForm>
      </Card>
      {replaceable.length > 0 && (
        <Card
          title="Replace a key"
          description="The new key has the same name and rights. The old one works until the overlap ends, so that its open runs can finish."
        >
          <ActionForm action={replaceKeyAction} draft="replace" className="flex flex-col gap-4">
            <div className="grid gap-3 sm:grid-cols-3">
              <SelectField label="Old key" name="key" required defaultValue="">
                <option value="" disabled>
                  Choose one
                </option>
                {replaceable.map(({ created: { body }, name }) => (
                  <option key={body.key} value={body.key}>{`${name ?? "Key"} (${body.key.slice(0, 8)})`}</option>
                ))}
              </SelectField>
              <TextField
                label="Overlap"
                name="overlap"
                autoComplete="off"
                defaultValue={DEFAULT_OVERLAP}
                hint="Such as 2h or 7d."
              />
              <TextField
                label="New key lasts"
                name="expires"
                autoComplete="off"
                hint="Optional. By default, as long as the old one."
              />
            </div>
            <SubmitButton variant="secondary">Replace key</SubmitButton>
          </ActionForm>
        </Card>
      )}
    </>
  );
}
