import { z } from "zod";
import type { Services } from "../../core/index.ts";
import { type Api, get, NO_PARAMS } from "../../core/index.ts";
import { listAccess } from "../queries/access.ts";
import { checkList } from "../queries/check-list.ts";
import { readHeatMap } from "../queries/heat-map.ts";
import { listPrincipals } from "../queries/principals.ts";
import { createReader } from "../queries/reader.ts";
import { access, heatMap, listCheck, principals } from "./wire/principals.ts";
import { question } from "./wire/requests.ts";

export function principalRoutes(api: Api, services: Services): void {
  get(
    api,
    {
      path: "/audit/principals",
      summary: "Every principal, with their share of the trust injections that the query selects",
      params: NO_PARAMS,
      query: question,
      reply: principals,
    },
    (key, _, asked) => listPrincipals(services, createReader(services, key), asked),
  );

  get(
    api,
    {
      path: "/audit/principals/{principal}/check",
      summary: "Check a principal's list of trust injections against the leaves",
      params: z.object({ principal: z.string() }),
      query: question,
      reply: listCheck,
    },
    (key, { principal }, asked) => checkList(services, createReader(services, key), principal, asked),
  );

  get(
    api,
    {
      path: "/audit/heat-map",
      summary: "Trust injections by principal and tool",
      params: NO_PARAMS,
      query: question,
      reply: heatMap,
    },
    (key, _, asked) => readHeatMap(services, createReader(services, key), asked),
  );

  get(
    api,
    {
      path: "/audit/access",
      summary: "Who held which access on a day, granted by whom, and last used when",
      params: NO_PARAMS,
      query: z.strictObject({
        day: z.string().optional().describe("Any period that on: takes. Without one, all access there ever was"),
        timeZone: question.shape.timeZone,
        holder: z.string().optional().describe("A principal's id"),
      }),
      reply: access,
    },
    async (key, _, asked) => ({ rows: await listAccess(services, createReader(services, key), asked) }),
  );
}
