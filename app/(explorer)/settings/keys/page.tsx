import { ByWhom } from "../../../../components/settings/by-whom.tsx";
import { Confirm } from "../../../../components/settings/confirm.tsx";
import { RightFields } from "../../../../components/settings/right-fields.tsx";
import { Row, Rows } from "../../../../components/settings/rows.tsx";
import { ActionForm, SubmitButton } from "../../../../components/ui/action-form.tsx";
import { Badge } from "../../../../components/ui/badge.tsx";
import { Card } from "../../../../components/ui/card.tsx";
import { TextField } from "../../../../components/ui/field.tsx";
import { PageHeader } from "../../../../components/ui/page-header.tsx";
import { PrincipalLink } from "../../../../components/ui/principal-link.tsx";
import { counted } from "../../../../flow/wording.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { feedsInPolicies, listKeys, namer, sourcesInPolicies } from "../../../../gate-worker/governance/index.ts";
import { requireAdmin } from "../admin.ts";
import { createKeyAction, revokeKeyAction } from "./actions.ts";

export const metadata = { title: "API keys" };

export default async function KeysPage() {
  await requireAdmin();
  const services = liveServices();
  const { governance } = services.gate;
  const [keys, nameOf] = await Promise.all([listKeys(services), namer(services)]);
  const inForce = keys.filter(({ revoked }) => !revoked).length;

  return (
    <>
      <PageHeader
        name="API keys"
        title={inForce > 0 ? `${counted(inForce, "key is", "keys are")} in force.` : "No key is in force."}
      >
        An agent sends its key with every request, and the key answers for what it attests.
      </PageHeader>
      {keys.length > 0 && (
        <Card flush>
          <Rows label="API keys">
            {keys.map(({ created, revoked, name }) => (
              <Row
                key={created.index}
                past={revoked !== undefined}
                title={
                  <>
                    <PrincipalLink id={created.body.key} name={name} />
                    {revoked && <Badge>Revoked</Badge>}
                  </>
                }
                aside={
                  !revoked && (
                    <Confirm
                      action={revokeKeyAction}
                      fields={{ key: created.body.key }}
                      verb="Revoke"
                      warning="Its next request is refused."
                    />
                  )
                }
              >
                <code className="block py-0.5">{created.body.rights.join(", ")}</code>
                <ByWhom verb="Created" event={created} nameOf={nameOf} />
                {revoked && <ByWhom verb="Revoked" event={revoked} nameOf={nameOf} />}
              </Row>
            ))}
          </Rows>
        </Card>
      )}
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
          <RightFields
            systems={[...governance.systems.keys()]}
            sources={sourcesInPolicies(governance)}
            feeds={feedsInPolicies(governance)}
          />
          <SubmitButton>Create key</SubmitButton>
        </ActionForm>
      </Card>
    </>
  );
}
