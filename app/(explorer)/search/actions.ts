"use server";

import type { SearchAnswer } from "../../../components/search/value-search.tsx";
import { isRefusal } from "../../../flow/refusal.ts";
import { searchRequest, searchValue } from "../../../gate-worker/audit/index.ts";
import { orRefusal } from "../../parameters.ts";
import { requireReader } from "../../reader.ts";

/** An action and no address, so that the value reaches no history, proxy log or referrer. */
export async function search(asked: unknown): Promise<SearchAnswer> {
  const { services, reader } = await requireReader();
  const request = searchRequest.safeParse(asked);
  if (!request.success) return { refusal: "Give a value to search for." };
  const found = await orRefusal(() => searchValue(services, reader, request.data));
  return isRefusal(found) ? { refusal: found.message } : { found };
}
