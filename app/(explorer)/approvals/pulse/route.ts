import { isRefusal } from "../../../../flow/refusal.ts";
import { readPulse } from "../../../../gate-worker/approvals/index.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { requireViewer } from "../../../viewer.ts";
import { parseRequestId } from "../parameters.ts";

export async function GET(request: Request): Promise<Response> {
  const { person } = await requireViewer();
  const id = parseRequestId(new URL(request.url).searchParams.get("request"));
  try {
    return new Response(await readPulse(liveServices(), person, id), { headers: { "cache-control": "no-store" } });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return new Response(error.message, { status: error.code === "not-found" ? 404 : 403 });
  }
}
