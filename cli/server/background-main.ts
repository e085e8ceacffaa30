import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Services } from "../../gate-worker/core/index.ts";
import { BACKGROUND_FEATURES, keepingUp } from "../../gate-worker/server/index.ts";
import { withDatabase, withServices } from "../data-folder.ts";
import { connectToGate, hearOfLoad, tellGate } from "./ask-gate.ts";
import { fromGate } from "./from-gate.ts";
import { lowerPriority } from "./lower-priority.ts";
import { encodeFailure, PULSE_MS, type Settings, type ToBackground } from "./messages.ts";
import { runFeatures, serverLogger } from "./parts.ts";
import { configuredReplica } from "./replica.ts";
import { wholePart } from "./whole-part.ts";

const pulse = () => void tellGate({ kind: "pulse", memory: process.memoryUsage.rss() });

async function serve(services: Services, origin: string): Promise<void> {
  const token = randomBytes(32).toString("hex");
  // Only the gate's process closes an idle connection, so it never sends a request into one that is closing.
  const server = createServer({ keepAliveTimeout: 0 });
  const { answer, features } = wholePart(services, server, origin, [keepingUp, ...BACKGROUND_FEATURES]);
  server.on("request", fromGate(token, services.log, answer));
  await runFeatures(services, features, async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    lowerPriority();
    pulse();
    setInterval(pulse, PULSE_MS);
    await new Promise((resolve) => {
      process.on("message", ({ kind }: ToBackground) => kind === "stop" && resolve(undefined));
      void tellGate({ kind: "ready", door: { port: (server.address() as AddressInfo).port, token } });
    });
  });
}

const { folder, publicUrl, origin }: Settings = JSON.parse(process.argv[2] ?? "");
process.title = "flowledger background";
// However the gate's process ends, its channel closes.
process.on("disconnect", () => process.exit(1));
if (!process.connected) process.exit(1);
// A terminal or a service manager signals both processes. The gate's stops this one once its requests are done.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

try {
  const logger = serverLogger();
  const options = { folder, publicUrl, logger, gateProcess: connectToGate(), replica: configuredReplica(logger) };
  await withDatabase(folder, (database) =>
    withServices({ ...options, database, isGateBusy: hearOfLoad() }, (services) => serve(services, origin)),
  );
  // Next leaves timers and workers behind that would keep the process alive.
  process.exit(0);
} catch (error) {
  await tellGate({ kind: "failed", failure: encodeFailure(error) });
  process.exit(1);
}
