import type { Feature } from "../../core/index.ts";
import { eventRoutes } from "./event-routes.ts";
import { principalRoutes } from "./principal-routes.ts";
import { viewRoutes } from "./view-routes.ts";

/** The explorer's queries under `/v1/audit`, for a key with the `audit` right. */
export const explorer: Feature = {
  api(api, services) {
    viewRoutes(api, services);
    eventRoutes(api, services);
    principalRoutes(api, services);
  },
};
