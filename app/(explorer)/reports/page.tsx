import { KeepFresh } from "../../../components/list/refresh.tsx";
import { PeriodFields } from "../../../components/reports/period-fields.tsx";
import { ReportTable } from "../../../components/reports/report-table.tsx";
import { Schedules } from "../../../components/reports/schedules.tsx";
import { ReportTabs } from "../../../components/reports/tabs.tsx";
import { ActionForm, SubmitButton } from "../../../components/ui/action-form.tsx";
import { Card } from "../../../components/ui/card.tsx";
import { SelectField } from "../../../components/ui/field.tsx";
import { FileText } from "../../../components/ui/icons.tsx";
import { Link } from "../../../components/ui/link.tsx";
import { Notice } from "../../../components/ui/notice.tsx";
import { PageHeader } from "../../../components/ui/page-header.tsx";
import { Empty } from "../../../components/ui/states.tsx";
import { toProfile } from "../../../evidence/report/figures/changes.ts";
import { describePeriod } from "../../../evidence/report/text/wording.ts";
import { complianceView } from "../../../flow/governance/compliance.ts";
import { REPORTING_ROLES } from "../../../flow/governance/permit-compliance.ts";
import { findSchedule } from "../../../flow/governance/schedules.ts";
import { listed } from "../../../flow/wording.ts";
import { loadNamer } from "../../../gate-worker/audit/index.ts";
import { findNextPeriod, listReports } from "../../../gate-worker/compliance/index.ts";
import { liveServices } from "../../../gate-worker/core/index.ts";
import { maySee } from "../../../gate-worker/governance/index.ts";
import type { PageProps } from "../../parameters.ts";
import { viewerTimeZone } from "../../preferences.ts";
import { requireViewer } from "../../viewer.ts";
import { order, schedule } from "./actions.ts";
import { shownReports } from "./shown-reports.ts";

export const metadata = { title: "Reports" };

const REPORTS_A_PAGE = 50;

async function Reports({ maySchedule, before }: { maySchedule: boolean; before: number | undefined }) {
  const services = liveServices();
  const { governance } = services.gate;
  const { profiles } = complianceView(governance);
  const systems = [...governance.systems.keys()].sort();
  if (systems.length === 0)
    return <Empty title="There is no system yet">Register one with flowledger system create.</Empty>;
  const incomplete = systems.filter((system) => toProfile(profiles.get(system)).missing.length > 0);
  const page = await listReports(services, REPORTS_A_PAGE, before);
  const reports = await shownReports(services, page.reports);
  const named = await loadNamer(
    services,
    reports.map(({ ordered }) => ordered.actor),
  );
  const timeZone = await viewerTimeZone();
  const scheduled = systems.map((system) => {
    const inForce = findSchedule(governance, system);
    const next = inForce && describePeriod(findNextPeriod(inForce));
    return { system, every: null, timeZone, ...inForce?.set.body, event: inForce?.set.index ?? null, next };
  });
  return (
    <>
      <Card title="Make a report" description="It is made in the background, and you can leave this page meanwhile.">
        <ActionForm action={order}>
          <div className="grid gap-3 sm:grid-cols-2 xl:grid-cols-4">
            <SelectField name="system" label="System">
              {systems.map((system) => (
                <option key={system}>{system}</option>
              ))}
            </SelectField>
            <PeriodFields timeZone={timeZone} withoutEnd="until now" />
          </div>
          {incomplete.length > 0 && (
            <p className="text-[13px] text-muted">
              The <Link href="/reports/profiles">profile</Link> is incomplete for {listed(incomplete)}. A report uses
              the profile as it was at the period's end, and lists what is missing as a gap.
            </p>
          )}
          <SubmitButton>Make the report</SubmitButton>
        </ActionForm>
      </Card>
      <Card title={before ? "Older reports" : "Reports so far"} flush>
        {reports.length > 0 ? (
          <ReportTable reports={reports} named={named} />
        ) : (
          <Empty icon={FileText} title={before ? "There is no older report" : "No report has been made yet"} />
        )}
        {(before !== undefined || page.hasOlder) && (
          <nav aria-label="Pages of reports" className="flex gap-4 border-t border-line px-4 py-3 text-[13px]">
            {before !== undefined && <Link href="/reports">Newest reports</Link>}
            {page.hasOlder && <Link href={`/reports?before=${reports.at(-1)?.ordered.index}`}>Older reports</Link>}
          </nav>
        )}
      </Card>
      <Schedules schedules={scheduled} save={maySchedule ? schedule : undefined} />
      {reports.some(({ ended }) => !ended) && <KeepFresh />}
    </>
  );
}

export default async function ReportsPage({ searchParams }: PageProps) {
  const viewer = await requireViewer(...REPORTING_ROLES);
  const before = Number((await searchParams).before) || undefined;
  return (
    <>
      <PageHeader name="Reports" title="Pick a system and a period, and get one file to hand to an authority.">
        Evidence for Article 12 of the EU AI Act: a PDF, its tables, the events behind them and a verifier that works
        offline.
      </PageHeader>
      <ReportTabs viewer={viewer} current="Reports" />
      {maySee(viewer, REPORTING_ROLES) ? (
        <Reports maySchedule={maySee(viewer, ["compliance"])} before={before} />
      ) : (
        <Notice title="Reports need a grant on all systems.">
          A report encloses every event of its period, whichever system it is of, to prove that none is missing. An
          auditor or a compliance officer for all systems can make one.
        </Notice>
      )}
    </>
  );
}
