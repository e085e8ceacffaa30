import { REPORTING_ROLES } from "../../../../../flow/governance/permit-compliance.ts";
import { downloadReport } from "../../../../../gate-worker/compliance/reports/orders.ts";
import { liveServices } from "../../../../../gate-worker/core/services.ts";
import { type PageProps, wholeNumberOf } from "../../../../parameters.ts";
import { requireViewer } from "../../../../viewer.ts";
import { attachment } from "../../attachment.ts";

export async function POST(_: Request, { params }: Pick<PageProps<"report">, "params">): Promise<Response> {
  const viewer = await requireViewer(...REPORTING_ROLES);
  return attachment(async () => {
    const report = wholeNumberOf((await params).report, "A report's number");
    const { ordered, chunks } = await downloadReport(liveServices(), viewer.person, report);
    return { name: `${ordered.body.system}-report-${report}.zip`, type: "application/zip", chunks };
  });
}
