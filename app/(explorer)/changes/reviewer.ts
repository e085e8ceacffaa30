import { forbidden } from "next/navigation";
import { requestReaderOf } from "../../../gate-worker/approvals/view/access.ts";
import { liveServices } from "../../../gate-worker/core/services.ts";
import { requireViewer } from "../../viewer.ts";

/** An approver may hold no role, and still has to read the changes that their group signs. */
export async function requireReviewer() {
  const viewer = await requireViewer();
  if (viewer.access.length === 0) forbidden();
  const services = liveServices();
  return { services, viewer, reader: requestReaderOf(services, viewer.person) };
}
