import { notFound } from "next/navigation";
import { AddToCase } from "../../../../components/cases/add-link.tsx";
import { listHref } from "../../../../components/list/list.ts";
import { Name } from "../../../../components/principals/names.tsx";
import { ModelUse } from "../../../../components/run/model-use.tsx";
import { RunExplorer } from "../../../../components/run/run-explorer.tsx";
import { RunStatus, RunTitle } from "../../../../components/run/run-title.tsx";
import { ButtonLink } from "../../../../components/ui/button.tsx";
import { List } from "../../../../components/ui/icons.tsx";
import { PageHeader } from "../../../../components/ui/page-header.tsx";
import { DeadEnd } from "../../../../components/ui/states.tsx";
import { isRefusal } from "../../../../flow/refusal.ts";
import { counted } from "../../../../flow/wording.ts";
import type { RunView } from "../../../../gate-worker/audit/index.ts";
import { type Standpoint, viewRun } from "../../../../gate-worker/audit/index.ts";
import { maySee } from "../../../../gate-worker/governance/index.ts";
import { PageCoverage } from "../../../page-coverage.tsx";
import { orRefusal, type PageProps, type Parameters, requireWholeNumber, textIn } from "../../../parameters.ts";
import { AUDITING_ROLES, requireReader } from "../../../reader.ts";

export const metadata = { title: "Run" };

function standpointIn(parameters: Parameters): Standpoint {
  const number = (name: string) =>
    textIn(parameters, name) ? requireWholeNumber(textIn(parameters, name), `"${name}" in the address`) : undefined;
  return {
    at: number("at"),
    step: number("step"),
    pick: "pick" in parameters ? textIn(parameters, "pick") : undefined,
  };
}

function outcomeOf({ calls, blocks }: RunView["totals"]): string {
  if (calls === 0) return "no call was made.";
  return `${counted(calls, "call")}, with ${blocks === 0 ? "no block" : counted(blocks, "block")}.`;
}

export default async function RunPage({ params, searchParams }: PageProps<"id">) {
  const { services, viewer, reader } = await requireReader();
  const [{ id }, parameters] = [await params, await searchParams];
  const view = await orRefusal(async () => viewRun(services, reader, id, standpointIn(parameters)));
  if (isRefusal(view)) {
    if (view.code === "not-found") notFound();
    return <DeadEnd title={view.message} action={<ButtonLink href={`/runs/${id}`}>Show the run</ButtonLink>} />;
  }
  const { run, totals } = view;
  return (
    <>
      <PageHeader
        parent={{ href: "/runs", name: "Runs" }}
        name={`Run ${run.run.slice(2, 8)}`}
        title={
          <>
            <RunTitle run={run} />: {outcomeOf(totals)}
          </>
        }
        actions={
          <>
            {maySee(viewer, AUDITING_ROLES, run.system) && <AddToCase what={{ events: run.run }} />}
            <ButtonLink href={listHref("/events", `run:${run.run}`)}>
              <List /> {counted(totals.events, "event")}
            </ButtonLink>
          </>
        }
      >
        <RunStatus run={run} /> In {run.system}, by <Name of={run.actor} />
        {run.person && (
          <>
            {" "}
            for <Name of={run.person} />
          </>
        )}
        {totals.children > 0 && `, with ${counted(totals.children, "child run")}`}.
        <ModelUse view={view} />
      </PageHeader>
      <PageCoverage services={services} reader={reader} />
      <RunExplorer view={view} />
    </>
  );
}
