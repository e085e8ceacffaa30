import { Agent, request } from "node:http";
import { setTimeout } from "node:timers/promises";

/** What the flooding process is told to send, over and over, heeding no `Retry-After`. */
export interface Flood {
  readonly url: string;
  readonly key: string;
  readonly kind: "full batches" | "4 MiB values" | "stalled uploads" | "bad keys";
  readonly connections: number;
}

/** How many replies had each status. A connection that broke counts as 0. */
export type Statuses = Record<number, number>;

/** It ends by itself, should the benchmark not stop it. */
const LONGEST_MS = 120_000;

const { url, key, kind, connections }: Flood = JSON.parse(process.argv[2] ?? "");
const event = (data: unknown) => ({ stream: "flood", type: "seen", data });
const body = Buffer.from(
  {
    "full batches": () => JSON.stringify(Array(1000).fill(event("x".repeat(400)))),
    "4 MiB values": () => JSON.stringify(event("x".repeat(4 * 2 ** 20))),
    "stalled uploads": () => " ".repeat(4 * 2 ** 20),
    "bad keys": () => JSON.stringify(event(1)),
  }[kind](),
);
const isStalled = kind === "stalled uploads";
const headers = {
  authorization: `Bearer ${kind === "bad keys" ? "flk_unknown" : key}`,
  "content-length": body.length + (isStalled ? 1 : 0),
};
const target = { host: "127.0.0.1", port: new URL(url).port, agent: new Agent({ keepAlive: true }) };
const statuses: Statuses = {};
const ignore = () => {};

function send(): Promise<number> {
  return new Promise((resolve) => {
    const sent = request({ ...target, method: "POST", path: "/v1/events", headers }, (reply) => {
      reply.resume().on("close", () => resolve(reply.statusCode ?? 0));
    });
    sent.on("error", () => resolve(0));
    // After an early refusal the rest of the body may meet a closed socket, which Node has by then stopped watching.
    sent.on("socket", (socket) => socket.off("error", ignore).on("error", ignore));
    if (isStalled) sent.write(body);
    else sent.end(body);
  });
}

async function press(): Promise<never> {
  for (;;) {
    const status = await send();
    statuses[status] = (statuses[status] ?? 0) + 1;
  }
}

for (let connection = 0; connection < connections; connection++) void press();
process.on("message", () => process.send?.(statuses, () => process.exit())).send?.("started");
await setTimeout(LONGEST_MS);
process.exit(1);
