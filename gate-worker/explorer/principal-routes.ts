import { z } from "zod";
import { type Api, get, NO_PARAMS } from "../api/api.ts";
import { listAccess } from "../queries/access.ts";
import { checkList } from "../queries/check-list.ts";
import { heatMapOf } from "../queries/heat-map.ts";
import { listPrincipals } from "../queries/principals.ts";
import { readerOf } from "../queries/reader.ts";
import type { Services } from "../services.ts";
import { coverage, principalRow, question, reply } from "./wire.ts";

export function principalRoutes(api: Api, services: Services): void {
  get(
    api,
    {
      path: "/audit/principals",
      summary: "Every principal, with their share of the trust injections that the query selects",
      params: NO_PARAMS,
      query: question,
      reply: reply({ rows: z.array(principalRow), coverage }),
    },
    (key, _, asked) => listPrincipals(services, readerOf(services, key), asked),
  );

  get(
    api,
    {
      path: "/audit/principals/{principal}/check",
      summary: "Check a principal's list of trust injections against every leaf",
      params: z.object({ principal: z.string() }),
      query: NO_PARAMS,
      reply: reply({
        size: z.int(),
        listed: z.int(),
        inLedger: z.int(),
        missing: z.array(z.int()),
        extra: z.array(z.int()),
      }),
    },
    (key, { principal }) => checkList(services, readerOf(services, key), principal),
  );

  get(
    api,
    {
      path: "/audit/heat-map",
      summary: "Trust injections by principal and tool",
      params: NO_PARAMS,
      query: question,
      reply: reply({
        principals: z.array(z.looseObject({})),
        tools: z.array(z.string()),
        counts: z.array(z.array(z.int())),
      }),
    },
    (key, _, asked) => heatMapOf(services, readerOf(services, key), asked),
  );

  get(
    api,
    {
      path: "/audit/access",
      summary: "Who held which access on a day, granted by whom, and last used when",
      params: NO_PARAMS,
      query: z.strictObject({ day: z.string(), timeZone: z.string(), holder: z.string() }).partial(),
      reply: reply({ rows: z.array(z.looseObject({ index: z.int(), kind: z.string(), what: z.string() })) }),
    },
    async (key, _, asked) => ({ rows: await listAccess(services, readerOf(services, key), asked) }),
  );
}
