import { z } from "zod";
import type { Feature } from "../../core/index.ts";
import { get, NO_PARAMS, post } from "../../core/index.ts";
import { createReader } from "../queries/reader.ts";
import { searchRequest } from "./search/request.ts";
import { searchValue } from "./search/search.ts";
import { traceFrom } from "./trace/trace.ts";
import { found, trace } from "./wire.ts";

const TRACE = {
  path: "/audit/trace",
  summary: "How many calls a source, value, signature, key or person reached. The calls view lists them under reached:",
  params: NO_PARAMS,
  query: z.strictObject({ from: z.string().min(1).describe("An event's number, a source's name, or a principal") }),
  reply: trace,
};

const SEARCH = {
  path: "/audit/search",
  summary: "Where an exact value was seen, oldest first. A POST, so that the value is in no address",
  params: NO_PARAMS,
  body: searchRequest,
  reply: found,
};

/** Forward trace and search by value under `/v1/audit`, for a key with the `audit` right. */
export const forensics: Feature = {
  api(api, services) {
    get(api, TRACE, (key, _, { from }) => traceFrom(services, createReader(services, key), from));
    post(api, SEARCH, ({ actor }, _, search) => searchValue(services, createReader(services, actor), search));
  },
};
