import { IncidentWarnings } from "../../../../components/cases/incident-warning.tsx";
import { UpstreamList } from "../../../../components/settings/upstream-list.tsx";
import { ActionForm, SubmitButton } from "../../../../components/ui/action-form.tsx";
import { Card } from "../../../../components/ui/card.tsx";
import { TextField } from "../../../../components/ui/field.tsx";
import { PageHeader } from "../../../../components/ui/page-header.tsx";
import { listIncidentWarnings } from "../../../../flow/cases/incident.ts";
import { counted } from "../../../../flow/wording.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { listUpstreams } from "../../../../gate-worker/gateway/index.ts";
import { requireAdmin } from "../admin.ts";
import { addUpstreamAction, removeUpstreamAction } from "./actions.ts";

export const metadata = { title: "Models" };

export default async function ModelsPage() {
  await requireAdmin();
  const services = liveServices();
  const { governance } = services.gate;
  const upstreams = listUpstreams(services);
  const lacking = upstreams.filter(({ lacksKey }) => lacksKey).length;
  const title = `The gateway has ${counted(upstreams.length, "upstream")}${lacking > 0 ? `, and no key for ${lacking}` : ""}.`;

  return (
    <>
      <PageHeader name="Models" title={upstreams.length > 0 ? title : "The gateway has no upstream yet."}>
        An upstream is a model provider. An agent that calls its model through the gateway has every tool call decided,
        with no change but its base URL and its key.
      </PageHeader>
      <IncidentWarnings warnings={listIncidentWarnings(governance, ...governance.systems.keys())} />
      {upstreams.length > 0 && (
        <Card flush>
          <UpstreamList upstreams={upstreams} removeAction={removeUpstreamAction} />
        </Card>
      )}
      <Card title="Add an upstream">
        <ActionForm action={addUpstreamAction} className="flex max-w-md flex-col gap-4">
          <TextField label="Name" name="name" autoComplete="off" required hint="In lower case, such as openai." />
          <TextField
            label="URL"
            name="url"
            autoComplete="off"
            required
            hint="The base URL that the provider's own client takes. All that agents send their model goes there."
          />
          <TextField
            label="Variable with the provider's key"
            name="variable"
            autoComplete="off"
            data-draft="off"
            hint="Its name in the server's environment, such as OPENAI_API_KEY. Never the key itself. Leave it empty if the provider takes none. For a host other than OpenAI's or Anthropic's, the first upstream with a key is added with the command flowledger upstream add."
          />
          <SubmitButton>Add the upstream</SubmitButton>
        </ActionForm>
      </Card>
    </>
  );
}
