import type { Feature } from "../feature.ts";
import { abortably } from "../periodically.ts";
import type { Services } from "../services.ts";
import { alone } from "../worker/lead.ts";
import { waitingReports } from "./reports/orders.ts";
import { siemRoute } from "./siem/route.ts";

const REPORT_PAUSE_MS = 500;

async function makeWaitingReports(services: Services, signal: AbortSignal): Promise<void> {
  const { makeReport } = await import("./reports/make-report.ts");
  // Another instance may have made them a moment ago.
  await services.log.refresh();
  for (const ordered of waitingReports(services.gate.governance)) await makeReport(services, ordered, { signal });
}

export const compliance: Feature = {
  api: siemRoute,
  start: (services) =>
    abortably("Making reports", REPORT_PAUSE_MS, services.logger, async (signal) => {
      if (waitingReports(services.gate.governance).length === 0) return;
      await alone(services, "reports", () => makeWaitingReports(services, signal));
    }),
};
