import { complianceOf } from "../../flow/governance/compliance.ts";
import { recoveriesOf } from "../../flow/governance/recovery.ts";
import type { Feature } from "../core/feature.ts";
import { nowOf } from "../core/now.ts";
import { abortably } from "../core/periodically.ts";
import type { Services } from "../core/services.ts";
import { alone } from "../worker/lead.ts";
import { purge } from "./purge.ts";

const PURGE_PAUSE_MS = 60_000;

/** Changes whenever more content can be due: each day, and with each new profile, released hold and reviewed recovery. */
function dueMarkOf({ gate, clock }: Services): string {
  const { profiles, holds } = complianceOf(gate.governance);
  const events = [...profiles.values(), ...[...holds.values()].flatMap(({ released }) => released ?? [])];
  const reviews = recoveriesOf(gate.governance).flatMap(({ reviewed }) => reviewed ?? []);
  return `${nowOf({ clock }).slice(0, 10)} ${[...events, ...reviews].map(({ index }) => index)}`;
}

/** Runs beside every worker. Instances take turns, and one that comes second finds nothing left to destroy. */
export const purging: Feature = {
  start(services) {
    let purgedAt = "";
    return abortably("The purge", PURGE_PAUSE_MS, services.logger, async (signal) => {
      const mark = dueMarkOf(services);
      const job = () => services.log.refresh().then(() => purge(services, signal));
      if (mark !== purgedAt && (await alone(services, "purge", job))) purgedAt = mark;
    });
  },
};
