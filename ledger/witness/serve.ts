import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cosignCheckpoint, type WitnessAnswer, type WitnessMemory } from "./cosign-checkpoint.ts";

/** Room for the longest proof, and a checkpoint with as many signatures as a note may have. */
export const MAX_REQUEST_BYTES = 64 * 1024;

export interface WitnessServer {
  readonly port: number;
  close(): Promise<void>;
}

export interface WitnessServerOptions {
  readonly host: string;
  readonly port: number;
  answered?(answer: WitnessAnswer): void;
}

export async function serveWitness(memory: WitnessMemory, options: WitnessServerOptions): Promise<WitnessServer> {
  const app = new Hono().post("/add-checkpoint", bodyLimit({ maxSize: MAX_REQUEST_BYTES }), async (context) => {
    const answer = await cosignCheckpoint(memory, await context.req.text(), new Date());
    options.answered?.(answer);
    const type = answer.status === 409 ? "text/x.tlog.size" : "text/plain; charset=utf-8";
    return context.body(answer.body, answer.status, { "content-type": type });
  });
  const { host: hostname, port } = options;
  const server = serve({ fetch: app.fetch, hostname, port, overrideGlobalObjects: false }) as Server;
  await once(server, "listening");
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
