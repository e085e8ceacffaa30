import type { Feature } from "../feature.ts";
import { periodically } from "../periodically.ts";
import { healthRoutes } from "./health.ts";
import { startHeartbeat } from "./heartbeat.ts";
import { logRoutes } from "./log-routes.ts";
import { reportedEventsRoute } from "./reported-events.ts";

/** How stale a page's view of another instance's events can be. A write is always decided at the head. */
const REFRESH_MS = 250;

export const operations: Feature = {
  api: reportedEventsRoute,
  routes(app, services) {
    logRoutes(app, services);
    healthRoutes(app, services);
  },
  async start(services) {
    const { database, log, logger } = services;
    const stopHeartbeat = await startHeartbeat(services);
    // While the database is down each write says so, and four more lines a second would add nothing.
    const refresh = () => log.refresh().catch(() => undefined);
    const stopRefreshing = database.embedded ? undefined : periodically("Catching up", REFRESH_MS, logger, refresh);
    return async () => {
      await stopRefreshing?.();
      await stopHeartbeat();
    };
  },
};
