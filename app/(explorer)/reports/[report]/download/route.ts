import { REPORTING_ROLES } from "../../../../../flow/governance/permit-compliance.ts";
import { downloadReport } from "../../../../../gate-worker/compliance/index.ts";
import { liveServices } from "../../../../../gate-worker/core/index.ts";
import { type PageProps, requireWholeNumber } from "../../../../parameters.ts";
import { requireViewer } from "../../../../viewer.ts";
import { attachment } from "../../attachment.ts";

export async function POST(_: Request, { params }: Pick<PageProps<"report">, "params">): Promise<Response> {
  const viewer = await requireViewer(...REPORTING_ROLES);
  return attachment(async () => {
    const report = requireWholeNumber((await params).report, "A report's number");
    const { ordered, chunks } = await downloadReport(liveServices(), viewer.person, report);
    return { name: `${ordered.body.system}-report-${report}.zip`, type: "application/zip", chunks };
  });
}
