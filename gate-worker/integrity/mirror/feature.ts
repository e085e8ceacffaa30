import { isLedgerError } from "../../../ledger/format/error.ts";
import type { Feature, Services, Stop } from "../../core/index.ts";
import { periodically } from "../../core/index.ts";
import { makeFinding, raiseFinding } from "../../worker/index.ts";
import { keepMirrorUp } from "./keep-up.ts";
import { MIRROR_PATIENCE_MS } from "./status.ts";

const PAUSE_MS = 1000;

/** Says once in the server's log that the mirror fails, and with a finding if that lasts or cannot pass. */
function startMirror(services: Services): Stop {
  const { log, logger, clock } = services;
  const stopping = new AbortController();
  let outage: { readonly since: number; readonly size: number; isRaised: boolean } | undefined;

  async function report(error: Error): Promise<void> {
    if (!outage) logger.error({ err: error }, "The mirror is failing, and will be tried again each second");
    outage ??= { since: clock(), size: log.head.size, isRaised: false };
    const isOtherLog = isLedgerError(error, "refuses-to-sign");
    if (outage.isRaised || !(isOtherLog || clock() - outage.since >= MIRROR_PATIENCE_MS)) return;
    // The message names a path of the host, which does not belong in a leaf.
    const cause = isOtherLog
      ? "It holds another log or history"
      : `Writing fails (${Object(error).code ?? error.name})`;
    const detail = `The mirror gets no new events, so a restore would lose them. ${cause}.`;
    const severity = isOtherLog ? "critical" : "warning";
    await raiseFinding(services, makeFinding(outage.size, { rule: "mirror-failing", severity, events: [], detail }));
    outage.isRaised = true;
  }

  const stop = periodically("Reporting on the mirror", PAUSE_MS, logger, async () => {
    try {
      await keepMirrorUp(services, stopping.signal);
      outage = undefined;
    } catch (error) {
      if (!stopping.signal.aborted && !isLedgerError(error, "unavailable")) await report(error as Error);
    }
  });
  return () => {
    stopping.abort();
    return stop();
  };
}

export const mirror: Feature = { start: startMirror };
