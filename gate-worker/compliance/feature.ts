import { complianceOf } from "../../flow/governance/compliance.ts";
import type { Feature } from "../feature.ts";
import { nowOf } from "../people/now.ts";
import { periodically } from "../periodically.ts";
import type { Services } from "../services.ts";
import { purge } from "./purge.ts";
import { waitingReports } from "./reports/orders.ts";
import { siemRoute } from "./siem/route.ts";

const REPORT_PAUSE_MS = 500;
const PURGE_PAUSE_MS = 60_000;

async function makeWaitingReports(services: Services, signal: AbortSignal): Promise<void> {
  for (const ordered of waitingReports(services.gate.governance)) {
    const { makeReport } = await import("./reports/make-report.ts");
    await makeReport(services, ordered, { signal });
  }
}

/** Changes whenever more content can be due: each day, and with each new profile and each released hold. */
function dueMarkOf({ gate, clock }: Services): string {
  const { profiles, holds } = complianceOf(gate.governance);
  const events = [...profiles.values(), ...[...holds.values()].flatMap(({ released }) => released ?? [])];
  return `${nowOf({ clock }).slice(0, 10)} ${events.map(({ index }) => index)}`;
}

export const compliance: Feature = {
  api: siemRoute,
  start(services) {
    const stopping = new AbortController();
    const { signal } = stopping;
    const job = (name: string, pauseMs: number, work: () => Promise<void>) =>
      periodically(name, pauseMs, services.logger, () =>
        work().catch((error) => (signal.aborted ? undefined : Promise.reject(error))),
      );

    let purgedAt = "";
    const stops = [
      job("Making reports", REPORT_PAUSE_MS, () => makeWaitingReports(services, signal)),
      job("The purge", PURGE_PAUSE_MS, async () => {
        const mark = dueMarkOf(services);
        if (mark !== purgedAt) await purge(services, signal);
        purgedAt = mark;
      }),
    ];
    return async () => {
      stopping.abort();
      await Promise.all(stops.map((stop) => stop()));
    };
  },
};
