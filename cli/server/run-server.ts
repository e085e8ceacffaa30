import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { Refusal } from "../../flow/refusal.ts";
import type { ServiceOptions, Services } from "../../gate-worker/core/index.ts";
import { rememberPublicUrl, withDatabase, withServices } from "../data-folder.ts";
import { type AddressOptions, requirePublicUrlOffLoopback } from "./address.ts";
import { drain, type Part, runFeatures, serverLogger } from "./parts.ts";

export interface ServerOptions extends AddressOptions, Pick<ServiceOptions, "folder" | "clock" | "isDemo"> {
  readonly databaseUrl: string | undefined;
  /** Runs once the server answers, and before the work in the background starts. */
  prepare?(services: Services, url: string): Promise<void>;
  /** Runs once all has started. The server stops when the promise settles. */
  until(services: Services, url: string): Promise<unknown>;
}

/** A sender that stalls keeps its part of the server's memory for no longer than this. */
const TIMEOUTS = { headersTimeout: 20_000, requestTimeout: 60_000, keepAliveTimeout: 65_000 };
/** Bounds what is held before a request can be counted: sockets, and headers that have not ended. */
const MAX_CONNECTIONS = 10_000;

const starting: RequestListener = (_, response) => void response.writeHead(503, { "retry-after": "1" }).end();

function ownOrigin(server: Server): string {
  const { address, port } = server.address() as AddressInfo;
  const host = { "0.0.0.0": "127.0.0.1", "::": "::1" }[address] ?? address;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** Only one process can open the embedded database, and Next's live reload needs the listener itself. */
async function partOf(server: Server, services: Services, { databaseUrl }: ServerOptions): Promise<Part> {
  const origin = ownOrigin(server);
  if (databaseUrl && process.env.FLOWLEDGER_DEV !== "1") {
    return (await import("./gate-part.ts")).gatePart(services, origin, databaseUrl);
  }
  return (await import("./whole-part.ts")).wholePart(services, server, origin);
}

async function serve(server: Server, url: string, services: Services, options: ServerOptions): Promise<void> {
  rememberPublicUrl(services.folder, services.publicUrl);
  const { answer, features } = await partOf(server, services, options);
  server.off("request", starting).on("request", answer);
  await options.prepare?.(services, url);
  await runFeatures(services, features, () => options.until(services, url).finally(() => drain(server)));
}

/** The whole product: the gate, the worker and the explorer. On Postgres the gate has this process to itself. */
export async function runServer(options: ServerOptions): Promise<void> {
  const { folder, clock, isDemo, host, port, databaseUrl } = options;
  requirePublicUrlOffLoopback(options);
  if (process.env.DATABASE_REPLICA_URL && !databaseUrl && !isDemo) {
    throw new Refusal("invalid", "DATABASE_REPLICA_URL is set, but DATABASE_URL, which names its primary, is not.");
  }
  // Listening comes first: the links need the port, and a port that is taken should fail before anything is written.
  const server = createServer(TIMEOUTS, starting);
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(port, host), "listening");
  try {
    const url = `http://localhost:${(server.address() as AddressInfo).port}`;
    const logger = serverLogger();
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
