import { z } from "zod";
import { type Api, get, NO_PARAMS, parsed } from "../api/api.ts";
import { facetsOf } from "../queries/facets.ts";
import { listView, sampleView } from "../queries/list.ts";
import { overviewOf } from "../queries/overview.ts";
import { readerOf } from "../queries/reader.ts";
import { timelineOf } from "../queries/timeline.ts";
import { totalsOf } from "../queries/totals.ts";
import type { Services } from "../services.ts";
import { exportView } from "./export-view.ts";
import { EXPORT_FORMATS } from "./formats.ts";
import { coverage, question, reply, row, viewParams, wholeNumber } from "./wire.ts";

const paged = question.extend({
  before: wholeNumber.optional().describe("A page's `older`"),
  after: wholeNumber.optional().describe("A page's `newer`, or the newest row that you have"),
  last: z.stringbool().optional().describe("The page with the oldest row"),
  limit: wholeNumber.optional(),
});

const sampled = question.extend({ seed: z.string(), size: wholeNumber });
const exported = question.extend({ format: z.enum(EXPORT_FORMATS) });

const page = reply({
  rows: z.array(row),
  total: z.int(),
  offset: z.int(),
  older: z.int().nullable(),
  newer: z.int().nullable(),
  coverage,
});
const facets = reply({
  facets: z.array(
    z.looseObject({ field: z.string(), values: z.array(z.looseObject({ value: z.string(), count: z.int() })) }),
  ),
});
const timeline = reply({ buckets: z.array(z.looseObject({ from: z.string(), until: z.string(), count: z.int() })) });
const totals = reply({
  currencies: z.array(z.looseObject({ currency: z.string(), allowed: z.string(), blocked: z.string() })),
  hidden: z.int().describe("Calls above the key's clearance, which are left out"),
  erased: z.int(),
  pending: z.int().describe("Calls that are still being read. Ask again"),
});

function exportRoute(api: Api, services: Services): void {
  api.openAPIRegistry.registerPath({
    method: "post",
    path: "/audit/views/{view}/export",
    summary: "Every row of a view, streamed. The export is an event",
    request: { params: viewParams, query: exported },
    responses: { 200: { description: "CSV or JSON Lines. Flowledger-Rows says how many rows to expect" } },
  });
  api.post("/audit/views/:view/export", async (context) => {
    const reader = readerOf(services, context.get("key"));
    const { view } = parsed(viewParams, context.req.param(), "The path");
    const { format, ...asked } = parsed(exported, context.req.query(), "The query");
    const { body, contentType, fileName, rows } = await exportView(services, reader, view, asked, { format });
    const disposition = `attachment; filename="${fileName}"`;
    return context.body(body, 200, {
      "content-type": contentType,
      "content-disposition": disposition,
      "flowledger-rows": String(rows),
    });
  });
}

export function viewRoutes(api: Api, services: Services): void {
  const reader = (key: string) => readerOf(services, key);
  const ofView = (path: string, summary: string) => ({
    path: `/audit/views/{view}${path}`,
    summary,
    params: viewParams,
  });

  get(api, { ...ofView("", "A page of a view, newest first"), query: paged, reply: page }, (key, { view }, asked) =>
    listView(services, reader(key), view, asked, asked),
  );
  get(api, { ...ofView("/sample", "A seeded random sample"), query: sampled, reply: page }, (key, { view }, asked) =>
    sampleView(services, reader(key), view, asked, asked),
  );
  get(
    api,
    { ...ofView("/facets", "Counts by value"), query: question, reply: facets },
    async (key, { view }, asked) => ({
      facets: await facetsOf(services, reader(key), view, asked),
    }),
  );
  get(api, { ...ofView("/timeline", "Counts over time"), query: question, reply: timeline }, (key, { view }, asked) =>
    timelineOf(services, reader(key), view, asked),
  );
  exportRoute(api, services);

  const figures = { params: NO_PARAMS, query: question };
  get(
    api,
    { ...figures, path: "/audit/totals", summary: "Calls' totals by currency", reply: totals },
    (key, _, asked) => totalsOf(services, reader(key), asked),
  );
  get(
    api,
    { ...figures, path: "/audit/overview", summary: "The home page's figures", reply: reply({ coverage }) },
    (key, _, asked) => overviewOf(services, reader(key), asked),
  );
}
