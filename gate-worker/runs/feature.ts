import type { Feature } from "../feature.ts";
import { periodically } from "../periodically.ts";
import { callRoutes } from "./call-routes.ts";
import { closeIdleRuns } from "./close-idle.ts";
import { importRoute } from "./import-trace.ts";
import { requestRoutes } from "./request-routes.ts";
import { runRoutes } from "./run-routes.ts";
import { unseenRoute } from "./unseen-route.ts";
import { planRoutes, valueRoutes } from "./value-routes.ts";

const HOUR_MS = 3_600_000;

export const runs: Feature = {
  api(api, services) {
    for (const add of [runRoutes, valueRoutes, planRoutes, callRoutes, requestRoutes, unseenRoute, importRoute])
      add(api, services);
  },
  start: (services) => periodically("Closing idle runs", HOUR_MS, services.logger, () => closeIdleRuns(services)),
};
