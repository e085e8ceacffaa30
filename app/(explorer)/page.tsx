import { PageHeader } from "../../components/ui/page-header.tsx";
import { counted } from "../../components/ui/wording.ts";
import { liveServices } from "../../gate-worker/services.ts";
import { requireViewer } from "../viewer.ts";

export default async function OverviewPage() {
  await requireViewer();
  return <PageHeader name="Overview" title={`The ledger holds ${counted(liveServices().log.size, "event")}.`} />;
}
