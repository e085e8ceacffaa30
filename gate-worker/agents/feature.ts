import type { Feature } from "../core/index.ts";
import { periodically } from "../core/index.ts";
import { callRoutes } from "./runs/call-routes.ts";
import { closeIdleRuns } from "./runs/close-idle.ts";
import { gapRoute } from "./runs/gap-route.ts";
import { importRoute } from "./runs/import-trace.ts";
import { requestRoutes } from "./runs/request-routes.ts";
import { runRoutes } from "./runs/run-routes.ts";
import { unseenRoute } from "./runs/unseen-route.ts";
import { planRoutes, valueRoutes } from "./runs/value-routes.ts";

const HOUR_MS = 3_600_000;

export const runs: Feature = {
  api(api, services) {
    for (const add of [
      runRoutes,
      valueRoutes,
      planRoutes,
      callRoutes,
      requestRoutes,
      unseenRoute,
      gapRoute,
      importRoute,
    ])
      add(api, services);
  },
  start: (services) => periodically("Closing idle runs", HOUR_MS, services.logger, () => closeIdleRuns(services)),
};
