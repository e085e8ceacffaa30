import { redirect } from "next/navigation";
import { CatchingUp } from "../../components/list/coverage.tsx";
import { exactHref } from "../../components/list/list.ts";
import { FilterNotice, PagePeriod, Unanswerable } from "../../components/list/page-query.tsx";
import { findPeriodTerm, underQuery } from "../../components/list/periods.ts";
import { Activity } from "../../components/overview/activity.tsx";
import { Anchoring, isAnchoringInTrouble } from "../../components/overview/anchoring.tsx";
import { OpenFindings, OpenRequests } from "../../components/overview/attention.tsx";
import { Questions } from "../../components/overview/questions.tsx";
import { PasskeyOffer } from "../../components/signing/passkey-offer.tsx";
import { Notice } from "../../components/ui/notice.tsx";
import { PageHeader } from "../../components/ui/page-header.tsx";
import { ROLES } from "../../flow/events/people.ts";
import { isRefusal } from "../../flow/refusal.ts";
import { counted, listed } from "../../flow/wording.ts";
import type { Overview } from "../../gate-worker/audit/index.ts";
import { findDefaultPeriod, reaches, readOverview } from "../../gate-worker/audit/index.ts";
import { holdsRole } from "../../gate-worker/governance/index.ts";
import { type Integrity, liveAnchorer, readIntegrity } from "../../gate-worker/integrity/index.ts";
import { queryIn } from "../list/view-in.ts";
import { orRefusal, type PageProps } from "../parameters.ts";
import { requireReader } from "../reader.ts";
import { requireViewer } from "../viewer.ts";
import { EmptyLedger, StepsLeft } from "./first-run.tsx";
import { readViewerKeyring } from "./settings/viewer-keyring.ts";

export const metadata = { title: "Overview" };

function headlineOf({ openRequests, openFindings }: Overview, integrity: Integrity): string {
  const matters = [
    ...(openRequests.total > 0 ? [counted(openRequests.total, "open request")] : []),
    ...(openFindings.total > 0 ? [counted(openFindings.total, "finding")] : []),
    ...(isAnchoringInTrouble(integrity) ? ["anchoring"] : []),
  ];
  if (matters.length === 0) return "No request or finding is waiting.";
  const isOne = matters.length === 1 && openRequests.total + openFindings.total <= 1;
  return `${listed(matters).replace(/^a/, "A")} ${isOne ? "needs" : "need"} attention.`;
}

export default async function OverviewPage({ searchParams }: PageProps) {
  // An approver with no role has one page to be on.
  if (!holdsRole(await requireViewer(), ROLES)) redirect("/approvals");
  const reading = await requireReader();
  const { services, viewer, reader, timeZone } = reading;
  if (services.gate.governance.systems.size === 0) return <EmptyLedger reading={reading} />;
  const defaultPeriod = await findDefaultPeriod(services, reader);
  const period = findPeriodTerm(queryIn(await searchParams, defaultPeriod));
  const hasDefault = defaultPeriod !== "";
  const overview = await orRefusal(() => readOverview(services, reader, { query: period, timeZone }));
  if (isRefusal(overview)) return <Unanswerable path="/" refusal={overview.message} />;

  const integrity = await readIntegrity(services, await liveAnchorer(services));
  const stopped = [...services.gate.governance.systems.values()].filter(
    ({ name, mode }) => mode === "stopped" && reaches(reader, [name]),
  );
  return (
    <>
      <PageHeader name="Overview" title={headlineOf(overview, integrity)} />
      {viewer.login.via === "invite" && <PasskeyOffer keyring={await readViewerKeyring(services, viewer.person)} />}
      <StepsLeft reading={reading} />
      <CatchingUp coverage={overview.coverage} />
      {stopped.length > 0 && (
        <Notice tone="danger">Stopped, with every call blocked: {listed(stopped.map(({ name }) => name))}.</Notice>
      )}
      <div className="grid gap-4 md:grid-cols-3">
        <OpenRequests requests={overview.openRequests} />
        <OpenFindings findings={overview.openFindings} />
        <Anchoring integrity={integrity} />
      </div>
      <Questions />
      <div className="-mb-2 flex items-center justify-between">
        <h2 className="font-semibold text-base">
          Activity<span className="hidden print:inline">{underQuery(period)}</span>
        </h2>
        <PagePeriod query={period} hasDefault={hasDefault} />
      </div>
      <FilterNotice path={hasDefault ? exactHref("/", "") : "/"} query={period} />
      <Activity overview={overview} period={period} hasDefault={hasDefault} />
    </>
  );
}
