import type { Bitmap } from "../projections/bitmap.ts";
import type { Services } from "../services.ts";
import { type Inquiry, inquire } from "./inquiry.ts";
import type { Reader } from "./reader.ts";
import { rowsAt } from "./rows/rows-at.ts";
import type { RequestRow } from "./rows.ts";
import { select } from "./selection.ts";

export function byDeadline({ index }: Inquiry, requests: Bitmap): number[] {
  const deadlineOf = (request: number) => index.measure("expires", request) ?? 0;
  return requests.ascending().sort((a, b) => deadlineOf(a) - deadlineOf(b));
}

/** Every request that waits for signatures, the most urgent first. */
export async function openRequests(services: Services, reader: Reader): Promise<RequestRow[]> {
  const inquiry = await inquire(services, reader);
  const { rows } = await select(inquiry, "requests", { query: "status:open" });
  return rowsAt(inquiry, "requests", byDeadline(inquiry, rows));
}
