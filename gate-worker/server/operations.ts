import { reportedEventsRoute } from "../agents/index.ts";
import type { Feature } from "../core/index.ts";
import { healthRoutes } from "./health.ts";
import { startHeartbeat } from "./heartbeat.ts";
import { logRoutes } from "./log-routes.ts";

export const operations: Feature = {
  api: reportedEventsRoute,
  routes(app, services) {
    logRoutes(app, services);
    healthRoutes(app, services);
  },
  start: startHeartbeat,
};
