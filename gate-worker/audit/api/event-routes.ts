import { z } from "zod";
import type { Services } from "../../core/index.ts";
import { type Api, get, NO_PARAMS, post } from "../../core/index.ts";
import { eventDetail } from "../queries/event-detail.ts";
import { createReader } from "../queries/reader.ts";
import { revealContent } from "./reveal.ts";
import { detail, revealed } from "./wire/event.ts";
import { wholeNumber } from "./wire/requests.ts";

const params = z.object({ index: wholeNumber });

export function eventRoutes(api: Api, services: Services): void {
  get(
    api,
    {
      path: "/audit/events/{index}",
      summary: "An event, with its content up to the key's clearance and the events around it",
      params,
      query: NO_PARAMS,
      reply: detail,
    },
    (key, { index }) => eventDetail(services, createReader(services, key), index),
  );

  post(
    api,
    {
      path: "/audit/events/{index}/reveal",
      summary: "All of an event's content. Every reveal is an event, a repeat too",
      params,
      body: z.strictObject({ reason: z.string().optional() }),
      reply: revealed,
    },
    async ({ actor }, { index }, { reason }) => ({
      content: await revealContent(services, createReader(services, actor), index, reason),
    }),
  );
}
