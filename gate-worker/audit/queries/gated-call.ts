import type { Services } from "../../core/index.ts";
import type { Terms } from "../../worker/index.ts";
import { inquire } from "./inquiry.ts";
import { type Reader, reaches } from "./reader.ts";

/** Whether the gate has judged a call of this system that was not imported. It looks no further back than the last one. */
export async function hasGatedCall(services: Services, reader: Reader, system: string): Promise<boolean> {
  const { history } = await inquire(services, reader);
  const among = (index: Terms) => [index.term("type", "call.decided").without(index.term("via", "import"))];
  return reaches(reader, [system]) && (await history.findNewest("system", system, { among })).length > 0;
}
