import type { PageProps } from "../../../../parameters.ts";
import { requireReader } from "../../../../reader.ts";
import { requireEvent } from "../load-event.ts";

/** What the side panel adds to an event's row. */
export async function GET(_: Request, { params }: Pick<PageProps<"index">, "params">): Promise<Response> {
  const { call, content, finding } = await requireEvent(await requireReader(), (await params).index);
  return Response.json({ call, content, finding }, { headers: { "cache-control": "no-store" } });
}
