import { isRefusal } from "../../../../flow/refusal.ts";
import { pulseOf } from "../../../../gate-worker/approvals/pulse.ts";
import { liveServices } from "../../../../gate-worker/core/services.ts";
import { requireViewer } from "../../../viewer.ts";
import { indexOf } from "../parameters.ts";

export async function GET(request: Request): Promise<Response> {
  const { person } = await requireViewer();
  const id = indexOf(new URL(request.url).searchParams.get("request"));
  try {
    return new Response(await pulseOf(liveServices(), person, id), { headers: { "cache-control": "no-store" } });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return new Response(error.message, { status: error.code === "not-found" ? 404 : 403 });
  }
}
