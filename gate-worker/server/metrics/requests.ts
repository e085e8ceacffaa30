import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Counter, Histogram, type Registry } from "prom-client";

// These are of the whole process. Node's own channels feed them, so a request passes through no further middleware.

const responses = new Counter({
  name: "flowledger_responses_total",
  help: "Answers under /v1, by status.",
  labelNames: ["status"],
  registers: [],
});
for (const status of [200, 500, 503]) responses.inc({ status }, 0);

const decisions = new Histogram({
  name: "flowledger_decision_seconds",
  help: "From a request for a verdict to its answer.",
  buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10],
  registers: [],
});

const DECISION = /^\/v1\/(runs\/[^/]+\/calls|requests\/[^/]+\/resume)$/;

/** On the request itself: an entry in a weak map for each would slow every collection of garbage. */
const STARTED = Symbol("started");

type Exchange = { readonly request: IncomingMessage & { [STARTED]?: number }; readonly response: ServerResponse };

subscribe("http.server.request.start", (message) => {
  const { request } = message as Exchange;
  if (DECISION.test(request.url ?? "")) request[STARTED] = performance.now();
});

subscribe("http.server.response.finish", (message) => {
  const { request, response } = message as Exchange;
  if (!request.url?.startsWith("/v1/")) return;
  responses.inc({ status: response.statusCode });
  const start = request[STARTED];
  if (start !== undefined) decisions.observe((performance.now() - start) / 1000);
});

export function countRequests(registry: Registry): void {
  registry.registerMetric(responses);
  registry.registerMetric(decisions);
}
