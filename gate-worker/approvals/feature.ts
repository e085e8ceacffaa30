import type { Feature } from "../feature.ts";
import { periodically } from "../periodically.ts";
import { notify } from "../webhooks/notify.ts";

const NOTIFY_PAUSE_MS = 1000;

export const approvals: Feature = {
  start(services) {
    const stopping = new AbortController();
    const stop = periodically("Notifying", NOTIFY_PAUSE_MS, services.logger, () => notify(services, stopping.signal));
    return () => {
      stopping.abort();
      return stop();
    };
  },
};
