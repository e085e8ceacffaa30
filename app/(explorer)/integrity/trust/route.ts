import { ROLES } from "../../../../flow/events/people.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { statedTrust } from "../../../../gate-worker/integrity/index.ts";
import { formatTrust } from "../../../../ledger/format/trust-file.ts";
import { requireViewer } from "../../../viewer.ts";

export async function GET(): Promise<Response> {
  await requireViewer(...ROLES);
  const { log, gate } = liveServices();
  const headers = { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store" };
  return new Response(formatTrust(await statedTrust(log, gate.governance, "in force")), { headers });
}
