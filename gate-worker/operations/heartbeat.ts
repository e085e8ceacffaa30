import { randomBytes } from "node:crypto";
import { CONSOLE } from "../../flow/events/scalars.ts";
import type { Stop } from "../feature.ts";
import { periodically } from "../periodically.ts";
import type { Services } from "../services.ts";
import { VERSION } from "../version.ts";

/** After a crash, downtime is known to within this. */
export const HEARTBEAT_SECONDS = 300;

/** Lets a report tell a quiet period from an outage. */
export async function startHeartbeat({ gate, logger }: Services): Promise<Stop> {
  const instance = randomBytes(8).toString("hex");
  const started = { instance, version: VERSION, heartbeatSeconds: HEARTBEAT_SECONDS };
  const note = (type: "server.heartbeat" | "server.stopped") =>
    gate.record((recorder) => recorder.append(type, CONSOLE, { instance }));

  await gate.record((recorder) => recorder.append("server.started", CONSOLE, started));
  const stop = periodically("The heartbeat", HEARTBEAT_SECONDS * 1000, logger, () => note("server.heartbeat"));
  return async () => {
    await stop();
    await note("server.stopped");
  };
}
