import type { Feature } from "../core/feature.ts";
import { healthRoutes } from "./health.ts";
import { startHeartbeat } from "./heartbeat.ts";
import { logRoutes } from "./log-routes.ts";
import { reportedEventsRoute } from "../agents/reported-events.ts";

export const operations: Feature = {
  api: reportedEventsRoute,
  routes(app, services) {
    logRoutes(app, services);
    healthRoutes(app, services);
  },
  start: startHeartbeat,
};
