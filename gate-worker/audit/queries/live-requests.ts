import type { Services } from "../../core/index.ts";
import { inquire } from "./inquiry.ts";
import type { Reader } from "./reader.ts";

/** A term of the query language that leaves out only requests that have run out, so that their periods are not loaded. */
export async function formatUnexpiredTerm(services: Services, reader: Reader, at?: string): Promise<string> {
  const { history, now } = await inquire(services, reader, at);
  return `index:${history.findFirstUnexpired(now)}..`;
}
