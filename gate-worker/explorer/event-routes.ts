import { z } from "zod";
import { type Api, get, NO_PARAMS, post } from "../api/api.ts";
import { eventDetail } from "../queries/event-detail.ts";
import { readerOf } from "../queries/reader.ts";
import type { Services } from "../services.ts";
import { revealContent } from "./reveal.ts";
import { contentItem, reply, row, wholeNumber } from "./wire.ts";

const params = z.object({ index: wholeNumber });
const content = z.array(contentItem);

export function eventRoutes(api: Api, services: Services): void {
  get(
    api,
    {
      path: "/audit/events/{index}",
      summary: "An event, with its content up to the key's clearance and the events around it",
      params,
      query: NO_PARAMS,
      reply: reply({ row, event: z.looseObject({}), hash: z.string(), content, related: z.array(row) }),
    },
    (key, { index }) => eventDetail(services, readerOf(services, key), index),
  );

  post(
    api,
    {
      path: "/audit/events/{index}/reveal",
      summary: "All of an event's content. Every reveal is an event, a repeat too",
      params,
      body: z.strictObject({ reason: z.string().optional() }),
      reply: reply({ content }),
    },
    async ({ actor }, { index }, { reason }) => ({
      content: await revealContent(services, readerOf(services, actor), index, reason),
    }),
  );
}
