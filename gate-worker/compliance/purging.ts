import { complianceView } from "../../flow/governance/compliance.ts";
import { recoveriesView } from "../../flow/governance/recovery.ts";
import { retentionInEffect } from "../../flow/governance/retention.ts";
import type { Feature, Services } from "../core/index.ts";
import { abortably, currentTime } from "../core/index.ts";
import { alone } from "../worker/index.ts";
import { indexSubjects } from "./erasure/word-index/keep-up.ts";
import { purge } from "./purge.ts";

const PURGE_PAUSE_MS = 60_000;
const INDEXING_PAUSE_MS = 60_000;
const UNINDEXED_EVENTS = 256;

/** Changes whenever more content can be due: each day, and with each new period, released hold and reviewed recovery. */
function dueMarkOf({ gate, clock }: Services): string {
  const { profiles, holds } = complianceView(gate.governance);
  const now = currentTime({ clock });
  const periods = [...profiles.keys()].map((system) => retentionInEffect(gate.governance, system, now));
  const events = [...holds.values()].flatMap(({ released }) => released ?? []);
  const reviews = recoveriesView(gate.governance).flatMap(({ reviewed }) => reviewed ?? []);
  return `${now.slice(0, 10)} ${periods} ${[...events, ...reviews].map(({ index }) => index)}`;
}

/** The purge, and the indexing for erasures. They run beside every worker, and instances take turns. */
export const purging: Feature = {
  start(services) {
    let purgedAt = "";
    const stopPurging = abortably("The purge", PURGE_PAUSE_MS, services.logger, async (signal) => {
      const mark = dueMarkOf(services);
      const job = () => services.log.refresh().then(() => purge(services, signal));
      if (mark !== purgedAt && (await alone(services, "purge", job))) purgedAt = mark;
    });
    const stopIndexing = abortably("Indexing subjects", INDEXING_PAUSE_MS, services.logger, (signal) =>
      alone(services, "subjects", async () => {
        await services.log.refresh();
        await indexSubjects(services, { signal, mayLeave: UNINDEXED_EVENTS });
      }),
    );
    return async () => void (await Promise.all([stopPurging(), stopIndexing()]));
  },
};
