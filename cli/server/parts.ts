import type { RequestListener, Server } from "node:http";
import { setTimeout } from "node:timers/promises";
import { destination, type Logger, pino } from "pino";
import type { Feature, Services, Stop } from "../../gate-worker/core/index.ts";

/** What one process of the server does. */
export interface Part {
  readonly answer: RequestListener;
  /** Started in this order, and stopped in the reverse. */
  readonly features: readonly Feature[];
}

/** How long requests in flight get to finish. Long polls and live views are cut after it, and come back. */
const DRAIN_MS = 2000;

export const serverLogger = (): Logger =>
  pino({ level: process.env.FLOWLEDGER_LOG ?? "info" }, destination(process.stderr.fd));

export async function drain(server: Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  await Promise.race([closed, setTimeout(DRAIN_MS, undefined, { ref: false })]);
  server.closeAllConnections();
}

/** Runs the features' work in the background until `until` settles. */
export async function runFeatures(services: Services, features: readonly Feature[], until: () => Promise<unknown>) {
  const stops: Stop[] = [];
  try {
    for (const feature of features) if (feature.start) stops.push(await feature.start(services));
    await until();
  } finally {
    for (const stop of stops.reverse()) {
      await Promise.resolve()
        .then(stop)
        .catch((error) => services.logger.error({ err: error }, "A part did not stop cleanly"));
    }
  }
}
