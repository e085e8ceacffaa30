import type { Services } from "../../core/index.ts";
import { inquire } from "./inquiry.ts";
import { parsePeriodTerm } from "./language/period.ts";
import type { Reader } from "./reader.ts";

const RECENT = "30d";

/**
 * The term that a page opens with when nothing is asked. It is empty, for all time, until a whole period of the index is
 * older than the recent days: until then all time costs no more than they do.
 */
export async function findDefaultPeriod(services: Services, reader: Reader): Promise<string> {
  const { history, now } = await inquire(services, reader);
  const [first] = history.periodsDuring(parsePeriodTerm(RECENT, "UTC", now).from);
  return first === 0 ? "" : `after:${RECENT}`;
}
