import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { destination, pino } from "pino";
import { createApp } from "../../gate-worker/api/app.ts";
import type { Stop } from "../../gate-worker/feature.ts";
import { FEATURES } from "../../gate-worker/features.ts";
import type { ServiceOptions } from "../../gate-worker/open-services.ts";
import type { Services } from "../../gate-worker/services.ts";
import { listenForConsole } from "../console/listener.ts";
import { rememberPublicUrl, withDatabase, withServices } from "../data-folder.ts";
import { keepHeapFrugal } from "../frugal-heap.ts";
import { type AddressOptions, requirePublicUrlOffLoopback } from "./address.ts";
import { explorerOf } from "./explorer.ts";

export interface ServerOptions extends AddressOptions, Pick<ServiceOptions, "folder" | "clock" | "isDemo"> {
  readonly databaseUrl: string | undefined;
  /** Runs once the server answers, and before the work in the background starts. */
  prepare?(services: Services, url: string): Promise<void>;
  /** Runs once all has started. The server stops when the promise settles. */
  until(services: Services, url: string): Promise<unknown>;
}

/** How long requests in flight get to finish. Long polls and live views are cut after it, and come back. */
const DRAIN_MS = 2000;

const starting: RequestListener = (_, response) => void response.writeHead(503, { "retry-after": "1" }).end();

function answer(server: Server, services: Services): Stop {
  const explorer = explorerOf(services, server);
  const app = createApp(services);
  app.notFound(async (context) => {
    const { incoming, outgoing } = context.env as HttpBindings;
    await explorer.handle(incoming, outgoing);
    return RESPONSE_ALREADY_SENT;
  });
  // Next reads the body itself, and needs the global Request and Response as they are.
  server.off("request", starting).on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  return explorer.stop;
}

async function drain(server: Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  await Promise.race([closed, setTimeout(DRAIN_MS, undefined, { ref: false })]);
  server.closeAllConnections();
}

async function serve(server: Server, url: string, services: Services, options: ServerOptions): Promise<void> {
  const stops: Stop[] = [];
  try {
    rememberPublicUrl(services.folder, services.publicUrl);
    stops.push(answer(server, services));
    await options.prepare?.(services, url);
    for (const feature of FEATURES) if (feature.start) stops.push(await feature.start(services));
    stops.push(await listenForConsole(services));
    await options.until(services, url);
  } finally {
    await drain(server);
    for (const stop of stops.reverse()) {
      await Promise.resolve()
        .then(stop)
        .catch((error) => services.logger.error({ err: error }, "A part did not stop cleanly"));
    }
  }
}

/** The whole product in one process: the gate, the worker and the explorer. */
export async function runServer(options: ServerOptions): Promise<void> {
  const { folder, clock, isDemo, host, port, databaseUrl } = options;
  requirePublicUrlOffLoopback(options);
  keepHeapFrugal();
  // Listening comes first: the links need the port, and a port that is taken should fail before anything is written.
  const server = createServer({ keepAliveTimeout: 65_000 }, starting);
  await once(server.listen(port, host), "listening");
  try {
    const url = `http://localhost:${(server.address() as AddressInfo).port}`;
    const logger = pino({ level: process.env.FLOWLEDGER_LOG ?? "info" }, destination(process.stderr.fd));
    const publicUrl = options.publicUrl ?? url;
    await withDatabase(
      folder,
      (database) =>
        withServices({ folder, database, publicUrl, clock, isDemo, logger }, (services) =>
          serve(server, url, services, options),
        ),
      databaseUrl ?? "",
    );
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

/** Resolves on the first SIGINT or SIGTERM. A second one ends the process at once. */
export function untilSignalled(): Promise<unknown> {
  return Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
}
