import type { Feature } from "../core/index.ts";
import { periodically } from "../core/index.ts";

/** How late a waiting agent can hear of another instance's events. A write is always decided at the head. */
const REFRESH_MS = 250;

export const keepingUp: Feature = {
  start({ database, log, logger }) {
    if (database.embedded) return () => {};
    // While the database is down each write says so, and four more lines a second would add nothing.
    return periodically("Catching up", REFRESH_MS, logger, () => log.refresh().catch(() => undefined));
  },
};
