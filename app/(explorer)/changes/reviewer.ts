import { forbidden } from "next/navigation";
import { createRequestReader } from "../../../gate-worker/approvals/index.ts";
import { liveServices } from "../../../gate-worker/core/index.ts";
import { requireViewer } from "../../viewer.ts";

/** An approver may hold no role, and still has to read the changes that their group signs. */
export async function requireReviewer() {
  const viewer = await requireViewer();
  if (viewer.access.length === 0) forbidden();
  const services = liveServices();
  return { services, viewer, reader: createRequestReader(services, viewer.person) };
}
