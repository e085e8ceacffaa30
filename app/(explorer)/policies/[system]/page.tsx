import { notFound } from "next/navigation";
import { IncidentWarnings } from "../../../../components/cases/incident-warning.tsx";
import { LimitUses } from "../../../../components/change/limit-uses.tsx";
import { Obstacles } from "../../../../components/change/obstacles.tsx";
import { PolicyText } from "../../../../components/change/policy-text.tsx";
import { VersionTable } from "../../../../components/change/version-table.tsx";
import { ActionForm, SubmitButton } from "../../../../components/ui/action-form.tsx";
import { Button, ButtonLink } from "../../../../components/ui/button.tsx";
import { Card, Disclosure } from "../../../../components/ui/card.tsx";
import { TextField } from "../../../../components/ui/field.tsx";
import { Link } from "../../../../components/ui/link.tsx";
import { PageHeader } from "../../../../components/ui/page-header.tsx";
import { Time } from "../../../../components/ui/time.tsx";
import { UntrustedBlock } from "../../../../components/ui/untrusted.tsx";
import { listIncidentWarnings } from "../../../../flow/cases/incident.ts";
import { listDeclaredLists } from "../../../../flow/change/checked-tree.ts";
import { BASE_PROMPT_PATH, isListPath, listPath, POLICY_PATH } from "../../../../flow/change/tree.ts";
import { isRefusal } from "../../../../flow/refusal.ts";
import { listed } from "../../../../flow/wording.ts";
import { readLimitUses, ruleUses } from "../../../../gate-worker/audit/index.ts";
import { isEditable, listVersions, readReadiness, treeForReader } from "../../../../gate-worker/change/index.ts";
import { currentTime } from "../../../../gate-worker/core/index.ts";
import { PageCoverage } from "../../../page-coverage.tsx";
import { orRefusal, type PageProps, requireWholeNumber, textIn } from "../../../parameters.ts";
import { requireReader } from "../../../reader.ts";
import { isAdmin } from "../../settings/admin.ts";
import { proposeRollbackAction } from "../actions.ts";

export async function generateMetadata({ params }: PageProps<"system">) {
  return { title: `Policy of ${(await params).system}` };
}

export default async function SystemPolicyPage({ params, searchParams }: PageProps<"system">) {
  const { services, viewer, reader } = await requireReader();
  const [{ system }, asked] = [await params, textIn(await searchParams, "version")];
  const snapshot = await orRefusal(async () =>
    treeForReader(services, reader, system, asked === "" ? undefined : requireWholeNumber(asked, "A version")),
  );
  if (isRefusal(snapshot)) notFound();
  const { tree, files, hidden, erased, lost } = snapshot;
  const fateOf = (path: string) => (lost.includes(path) ? "lost in recovery" : "erased");
  const versions = (await listVersions(services, reader)).filter((row) => row.system === system);
  const place = versions.findIndex(({ version }) => version === tree.index);
  const [isInForce, successor] = [place === 0, versions[place - 1]];
  const appliers = listed(
    versions[place]?.appliers.map(({ kind, name }) => (kind === "console" ? "the console, unsigned" : name)) ?? [],
  );
  const edit = (path: string) =>
    isInForce &&
    path !== BASE_PROMPT_PATH &&
    isEditable(path, files.get(path)) && (
      <ButtonLink size="small" href={`/policies/${system}/edit?${new URLSearchParams({ path })}`}>
        Edit <span className="sr-only">{path}</span>
      </ButtonLink>
    );
  const lists = listDeclaredLists(services.gate.governance.policies.policy(tree.body.policy))
    .map(({ name }) => name)
    .filter((name) => ![...hidden, ...erased].includes(listPath(name)));

  return (
    <>
      <PageHeader
        parent={{ href: "/policies", name: "Policies" }}
        name={system}
        title={`Version ${tree.index} ${isInForce ? "is" : "was"} in force, put there by ${appliers}.`}
        actions={
          isInForce && isAdmin(viewer) && <ButtonLink href={`/policies/${system}/connect`}>Connect an agent</ButtonLink>
        }
      >
        From <Time value={tree.time} />
        {successor && (
          <>
            {" "}
            until <Time value={successor.time} />
          </>
        )}
        .
      </PageHeader>
      <PageCoverage services={services} reader={reader} />
      {!isInForce && <IncidentWarnings warnings={listIncidentWarnings(services.gate.governance, system)} />}{" "}
      {!isInForce && (
        <Card title="Roll back to this version" description="It is proposed, and then signed like any other change.">
          <ActionForm action={proposeRollbackAction} seen={versions[0]?.version}>
            <input type="hidden" name="system" value={system} />
            <input type="hidden" name="restores" value={tree.index} />
            <TextField label="Why" name="summary" required maxLength={500} />
            <SubmitButton>Propose the rollback</SubmitButton>
          </ActionForm>
        </Card>
      )}
      {isInForce && (
        <Obstacles
          title="Some blocked calls could not get their signatures"
          sentences={readReadiness(services.gate.governance, system, currentTime(services)).shortfalls}
          isAdmin={isAdmin(viewer)}
        />
      )}
      {isInForce && <LimitUses limits={await readLimitUses(services, reader, system)} />}
      <Card
        title={POLICY_PATH}
        description="Beside each rule, the calls that it had a part in under this text."
        actions={edit(POLICY_PATH)}
        flush
      >
        <PolicyText
          text={files.get(POLICY_PATH) ?? ""}
          uses={await ruleUses(services, reader, system, tree.body.policy)}
        />
      </Card>
      <Card title="Lists, prompts, skills and agents" flush>
        <ul className="divide-y text-[13px]">
          {lists.map((name) => (
            <li key={name} className="flex items-baseline justify-between gap-3 px-4 py-2">
              <span>
                <Link
                  href={`/policies/${system}/lists/${encodeURIComponent(name)}${isInForce ? "" : `?version=${tree.index}`}`}
                >
                  {listPath(name)}
                </Link>
                {!files.has(listPath(name)) && <span className="text-muted">: no rows yet</span>}
              </span>
              {edit(listPath(name))}
            </li>
          ))}
          {[...files]
            .filter(([path]) => path !== POLICY_PATH && !isListPath(path))
            .map(([path, text]) => (
              <li key={path} className="grid grid-cols-[minmax(0,1fr)_auto] items-baseline gap-3 px-4 py-2">
                <Disclosure summary={path}>
                  <UntrustedBlock>{text}</UntrustedBlock>
                </Disclosure>
                {edit(path)}
              </li>
            ))}
          {[...hidden, ...erased].map((path) => (
            <li key={path} className="px-4 py-2 text-muted">
              {path}: {hidden.includes(path) ? "above your clearance" : fateOf(path)}
            </li>
          ))}
          {isInForce && (
            <li className="px-4 py-3">
              <form action={`/policies/${system}/edit`} className="flex flex-wrap items-end gap-2">
                <TextField
                  label="A new file"
                  name="path"
                  placeholder="skills/triage.md"
                  required
                  className="grow basis-48"
                />
                <Button type="submit">Write it</Button>
              </form>
            </li>
          )}
        </ul>
      </Card>
      <Card title="Versions" flush>
        <VersionTable label={`Versions of ${system}`} rows={versions} />
      </Card>
    </>
  );
}
