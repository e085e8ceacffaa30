import { KeptList } from "../../../../components/reconcile/kept-list.tsx";
import { Reconciler } from "../../../../components/reconcile/reconciler.tsx";
import { listReconciliations } from "../../../../gate-worker/audit/index.ts";
import { holdsRole } from "../../../../gate-worker/governance/index.ts";
import { PageCoverage } from "../../../page-coverage.tsx";
import { AUDITING_ROLES, requireReader } from "../../../reader.ts";
import { compareStatement, previewUpload } from "./actions.ts";

export const metadata = { title: "Reconcile" };

export default async function ReconcilePage() {
  const { services, reader, viewer } = await requireReader();
  return (
    <Reconciler preview={previewUpload} compare={compareStatement} isKept={holdsRole(viewer, AUDITING_ROLES)}>
      <PageCoverage services={services} reader={reader} />
      <KeptList rows={await listReconciliations(services, reader)} />
    </Reconciler>
  );
}
