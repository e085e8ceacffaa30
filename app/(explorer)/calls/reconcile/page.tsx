import { Reconciler } from "../../../../components/reconcile/reconciler.tsx";
import { holdsRole } from "../../../../gate-worker/governance/index.ts";
import { AUDITING_ROLES, requireReader } from "../../../reader.ts";
import { compareStatement, downloadComparison } from "./actions.ts";

export const metadata = { title: "Reconcile" };

export default async function ReconcilePage() {
  const { viewer } = await requireReader();
  return (
    <Reconciler
      compare={compareStatement}
      download={holdsRole(viewer, AUDITING_ROLES) ? downloadComparison : undefined}
    />
  );
}
