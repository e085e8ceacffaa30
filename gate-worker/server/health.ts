import type { Hono } from "hono";
import { Registry } from "prom-client";
import { coalesced } from "../../ledger/coalesce.ts";
import type { Services } from "../core/index.ts";
import { kept } from "../core/index.ts";
import { countEvents } from "./metrics/events.ts";
import { addGauges } from "./metrics/gauges.ts";
import { countRequests } from "./metrics/requests.ts";

/** Counts only: no system, tool or principal is named, since the route is open. */
export const metricsRegistry = kept((services) => {
  const registry = new Registry();
  addGauges(registry, services);
  countEvents(registry, services);
  countRequests(registry);
  return registry;
});

export function healthRoutes(app: Hono, services: Services): void {
  app.get("/healthz", (context) => context.text("ok\n"));

  // A write that appends nothing still checks the head, so this fails exactly when a decision would.
  // Anyone may ask, so those who ask at once share one, and leave the queue to the server's own writes.
  const check = coalesced(() => services.gate.record(() => undefined));
  app.get("/readyz", async (context) => {
    await check();
    return context.text("ok\n");
  });

  const registry = metricsRegistry(services);
  app.get("/metrics", async (context) =>
    context.body(await registry.metrics(), 200, { "content-type": registry.contentType }),
  );
}
