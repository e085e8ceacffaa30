import type { Hono } from "hono";
import { requireRight } from "../../flow/governance/state.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Services } from "../core/index.ts";
import { authenticate } from "../core/index.ts";

/** The log as C2SP tlog-tiles serves it. */
export function logRoutes(app: Hono, services: Services): void {
  const { log, gate } = services;
  app.get("/log/checkpoint", async (context) =>
    context.body(await log.checkpoint(), 200, {
      "content-type": "text/plain; charset=utf-8",
      "cache-control": "no-cache",
    }),
  );

  app.get("/log/tile/*", async (context) => {
    requireRight(gate.governance, await authenticate(services, context.req.header("authorization")), "audit");
    const tile = await log.tile(context.req.path.slice("/log/".length));
    if (!tile) throw new Refusal("not-found", "The log has no such tile.");
    const headers = {
      "content-type": "application/octet-stream",
      "cache-control": "private, max-age=31536000, immutable",
    };
    return context.body(new Uint8Array(tile), 200, headers);
  });
}
