import { forbidden, notFound } from "next/navigation";
import { KeepFresh } from "../../../../components/list/refresh.tsx";
import { EraseReport } from "../../../../components/reports/erase-report.tsx";
import { DownloadReport, ReportStatus } from "../../../../components/reports/report-status.tsx";
import { Card } from "../../../../components/ui/card.tsx";
import { Description, DescriptionList } from "../../../../components/ui/description-list.tsx";
import { EventLink } from "../../../../components/ui/event-link.tsx";
import { Notice } from "../../../../components/ui/notice.tsx";
import { PageHeader } from "../../../../components/ui/page-header.tsx";
import { PrincipalLink } from "../../../../components/ui/principal-link.tsx";
import { Time } from "../../../../components/ui/time.tsx";
import { describePeriod } from "../../../../evidence/report/text/wording.ts";
import { REPORTING_ROLES } from "../../../../flow/governance/permit-compliance.ts";
import { loadNamer } from "../../../../gate-worker/audit/index.ts";
import type { StoredReport } from "../../../../gate-worker/compliance/index.ts";
import { findReport } from "../../../../gate-worker/compliance/index.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { maySee } from "../../../../gate-worker/governance/index.ts";
import type { PageProps } from "../../../parameters.ts";
import { requireViewer } from "../../../viewer.ts";
import { eraseStored } from "../erasure/actions.ts";
import { shownReports } from "../shown-reports.ts";

export const metadata = { title: "Report" };

function FirstPage({ integrity, summary, gaps, comparison }: StoredReport["firstPage"]) {
  return (
    <>
      <Notice tone={integrity.tone} title={`${integrity.title}.`}>
        {integrity.text}
      </Notice>
      <Card title="What happened">{summary}</Card>
      {comparison && <Card title="Since the last report">{comparison.join(" ")}</Card>}
      {gaps.length > 0 && (
        <Card title="Gaps" description="Page one of the report states these too.">
          <DescriptionList>
            {gaps.map(({ name, text }) => (
              <Description key={name} term={name}>
                {text}
              </Description>
            ))}
          </DescriptionList>
        </Card>
      )}
    </>
  );
}

export default async function ReportPage({ params }: PageProps<"report">) {
  const viewer = await requireViewer(...REPORTING_ROLES);
  if (!maySee(viewer, REPORTING_ROLES)) forbidden();
  const services = liveServices();
  const found = await findReport(services, Number((await params).report));
  const [report] = await shownReports(services, found ? [found] : []);
  if (!report) notFound();
  const { ordered, ended, firstPage } = report;
  const named = await loadNamer(services, [ordered.actor]);
  return (
    <div className="flex max-w-4xl flex-col gap-5">
      <PageHeader
        parent={{ href: "/reports", name: "Reports" }}
        name={`Report ${ordered.index}`}
        title={`${ordered.body.system}: ${describePeriod(ordered.body)} (${ordered.body.timeZone})`}
        actions={firstPage && <DownloadReport report={ordered.index} variant="primary" />}
      >
        <ReportStatus report={report} />
      </PageHeader>
      {!ended && <KeepFresh />}
      {ended?.type === "report.failed" && (
        <Notice tone="danger" title="This report could not be made.">
          {ended.body.detail}
        </Notice>
      )}
      {ended?.type === "report.made" && !firstPage && (
        <Notice title="This report is no longer stored.">
          {report.isLost
            ? "It was lost in recovery."
            : "It was erased, by itself or with content that it quoted, or it outlived the retention period."}{" "}
          Its digest stays, and it can be made again.
        </Notice>
      )}
      {firstPage && <FirstPage {...firstPage} />}
      <Card title="On record">
        <DescriptionList>
          <Description term="Asked for">
            By {ordered.body.schedule === undefined ? <PrincipalLink {...named(ordered.actor)} /> : "the schedule"},{" "}
            <Time value={ordered.time} /> (
            <EventLink index={ordered.index} />)
          </Description>
          {ended?.type === "report.made" && (
            <>
              <Description term="Made">
                <Time value={ended.time} /> (<EventLink index={ended.index} />
                ), a zip of {(ended.body.bytes / 1e6).toFixed(1)} MB
              </Description>
              <Description term="SHA-256">
                <code className="text-xs">{ended.body.digest}</code>
              </Description>
              <Description term="To check it">
                Open verify.html from the zip, or run{" "}
                <code className="text-xs">flowledger verify REPORT.zip --fingerprint DIGITS</code>
              </Description>
            </>
          )}
        </DescriptionList>
      </Card>
      {firstPage && maySee(viewer, ["compliance"]) && <EraseReport report={ordered.index} action={eraseStored} />}
    </div>
  );
}
