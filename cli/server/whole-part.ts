import type { Server } from "node:http";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Services } from "../../gate-worker/core/index.ts";
import { createApp } from "../../gate-worker/core/index.ts";
import { FEATURES } from "../../gate-worker/server/index.ts";
import { listenForConsole } from "../console/listener.ts";
import { keepHeapFrugal } from "../frugal-heap.ts";
import { createExplorer } from "./explorer.ts";
import type { Part } from "./parts.ts";

/** Every route and page, the console, and the work of `working`. `origin` is where the server's own clients come in. */
export function wholePart(services: Services, server: Server, origin: string, working = FEATURES): Part {
  keepHeapFrugal("server");
  const explorer = createExplorer(services, server, origin);
  const app = createApp(services, FEATURES);
  app.notFound(async (context) => {
    const { incoming, outgoing } = context.env as HttpBindings;
    await explorer.handle(incoming, outgoing);
    return RESPONSE_ALREADY_SENT;
  });
  return {
    // Next reads the body itself, and needs the global Request and Response as they are.
    answer: getRequestListener(app.fetch, { overrideGlobalObjects: false }),
    features: [{ start: () => explorer.stop }, ...working, { start: listenForConsole }],
  };
}
