import { Refusal } from "../../../flow/refusal.ts";
import { isReason, LONGEST_REASON } from "../../../flow/signing/reason.ts";
import type { Services } from "../../core/index.ts";
import { accessTo } from "./access.ts";
import { readFrozenCall } from "./frozen-call.ts";
import { viewSources } from "./sources.ts";

/** Records that a person is shown a request above their clearance, and each source with it. Returns the record's index. */
export async function revealRequest(services: Services, person: string, id: number, why: string): Promise<number> {
  const { found, mayRead } = await accessTo(services, person, id);
  if (!mayRead)
    throw new Refusal("forbidden", "You are in none of this request's groups, and hold no role on its system.");
  if (!isReason(why) || why.length > LONGEST_REASON) {
    throw new Refusal("invalid", `Say why you need to see it, in up to ${LONGEST_REASON} characters.`);
  }
  const sources = await viewSources(await readFrozenCall(services, found));
  return services.gate.record((recorder) => {
    const reason = recorder.commit(why);
    for (const { event } of sources) recorder.append("content.revealed", person, { event, reason });
    return recorder.append("content.revealed", person, { event: id, reason }).index;
  });
}
