import { randomBytes } from "node:crypto";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { VERSION } from "../../sdk/version.ts";
import type { Services, Stop } from "../core/index.ts";
import { EXAMINER, periodically } from "../core/index.ts";

/** After a crash, downtime is known to within this. */
export const HEARTBEAT_SECONDS = 300;

/** Lets a report tell a quiet period from an outage. Each beat states the pace, since a pack may lack the start. */
export async function startHeartbeat({ gate, logger }: Services): Promise<Stop> {
  const instance = randomBytes(8).toString("hex");
  const beat = { instance, heartbeatSeconds: HEARTBEAT_SECONDS };
  await gate.record((recorder) =>
    recorder.append("server.started", CONSOLE, { ...beat, version: VERSION, examiner: EXAMINER }),
  );
  const stop = periodically("The heartbeat", HEARTBEAT_SECONDS * 1000, logger, () =>
    gate.record((recorder) => recorder.append("server.heartbeat", CONSOLE, beat)),
  );
  return async () => {
    await stop();
    await gate.record((recorder) => recorder.append("server.stopped", CONSOLE, { instance }));
  };
}
