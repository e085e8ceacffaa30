import { describePeriod } from "../../evidence/report/text/wording.ts";
import type { Namer } from "../../gate-worker/audit/index.ts";
import { Link } from "../ui/link.tsx";
import { PrincipalLink } from "../ui/principal-link.tsx";
import { Table, Td, Th } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { DownloadReport, ReportStatus, type ShownReport } from "./report-status.tsx";

const WIDE = "max-md:hidden";

export function ReportTable({ reports, named }: { reports: readonly ShownReport[]; named: Namer }) {
  const head = (
    <>
      <Th>System and period</Th>
      <Th className={WIDE}>Asked for</Th>
      <Th>Status</Th>
      <Th className={WIDE}>
        <span className="sr-only">File</span>
      </Th>
    </>
  );
  return (
    <Table label="Reports" head={head}>
      {reports.map((report) => {
        const { index, actor, time, body } = report.ordered;
        return (
          <tr key={index}>
            <Td>
              <Link href={`/reports/${index}`}>{body.system}</Link>
              <div className="text-muted">
                {describePeriod(body)} ({body.timeZone})
              </div>
            </Td>
            <Td className={WIDE}>
              <PrincipalLink {...named(actor)} />
              <div className="text-muted">
                <Time value={time} />
              </div>
            </Td>
            <Td>
              <ReportStatus report={report} />
            </Td>
            <Td numeric className={WIDE}>
              {report.isStored && <DownloadReport report={index} size="small" />}
            </Td>
          </tr>
        );
      })}
    </Table>
  );
}
