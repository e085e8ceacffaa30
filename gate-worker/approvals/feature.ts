import type { Feature } from "../core/index.ts";
import { abortably } from "../core/index.ts";
import { notify } from "./webhooks/notify.ts";

const NOTIFY_PAUSE_MS = 1000;

export const approvals: Feature = {
  start: (services) => abortably("Notifying", NOTIFY_PAUSE_MS, services.logger, (signal) => notify(services, signal)),
};
