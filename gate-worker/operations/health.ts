import type { Hono } from "hono";
import { Counter, Gauge, Registry } from "prom-client";
import { eventOf } from "../../flow/events/event.ts";
import type { Services } from "../services.ts";

/** Counts only: no system, tool or principal is named, since the route is open. */
function metricsOf({ log }: Services): Registry {
  const registry = new Registry();
  const registers = [registry];
  const size = new Gauge({ name: "flowledger_log_size", help: "Events in the log.", registers });
  const events = new Counter({
    name: "flowledger_events_total",
    help: "Events seen since start.",
    labelNames: ["type"],
    registers,
  });
  const verdicts = new Counter({
    name: "flowledger_verdicts_total",
    help: "Verdicts seen since start.",
    labelNames: ["verdict", "mode"],
    registers,
  });
  size.set(log.head.size);
  log.subscribe((leaves) => {
    size.set(log.head.size);
    for (const event of leaves.map(eventOf)) {
      events.inc({ type: event.type });
      if (event.type === "call.decided") verdicts.inc({ verdict: event.body.verdict, mode: event.body.mode });
    }
  });
  return registry;
}

export function healthRoutes(app: Hono, services: Services): void {
  app.get("/healthz", (context) => context.text("ok\n"));

  // A write that appends nothing still checks the head, so this fails exactly when a decision would.
  app.get("/readyz", async (context) => {
    await services.gate.record(() => undefined);
    return context.text("ok\n");
  });

  const registry = metricsOf(services);
  app.get("/metrics", async (context) =>
    context.body(await registry.metrics(), 200, { "content-type": registry.contentType }),
  );
}
