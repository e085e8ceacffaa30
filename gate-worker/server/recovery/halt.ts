import { proposalsView, statusOfProposal } from "../../../flow/change/proposals.ts";
import type { Body, Event } from "../../../flow/events/event.ts";
import { CONSOLE, type Mode } from "../../../flow/events/scalars.ts";
import { rootRunId, runOfStream } from "../../../flow/events/streams.ts";
import { explainRecovery } from "../../../flow/explain/recovery.ts";
import { whyVoid } from "../../../flow/governance/permit-invites.ts";
import type { LogReader } from "../../../ledger/log.ts";
import { closeRun } from "../../agents/index.ts";
import type { Gate } from "../../core/index.ts";
import { makeFinding } from "../../worker/index.ts";

const RUNS_AT_ONCE = 256;

/** What a recovery ended. */
export interface Halted {
  readonly recovered: Event<"log.recovered">;
  /** Each with the mode that it had. */
  readonly stopped: readonly { readonly system: string; readonly mode: Mode }[];
  readonly runs: number;
  readonly requests: number;
  readonly proposals: number;
  readonly invites: number;
}

/** Records the recovery, and ends all that could act on what the log has forgotten. */
export async function halt(
  gate: Gate,
  log: LogReader,
  body: Omit<Body<"log.recovered">, "reason">,
  reason: string,
): Promise<Halted> {
  const declared = await gate.record(({ governance, time, append, commit }) => {
    const proposals = [...proposalsView(governance).values()].filter(
      (one) => statusOfProposal(governance, one) === "open",
    );
    // First, so that a pack of a period that ends inside the gap is closed by this very event.
    const recovered = append("log.recovered", CONSOLE, { ...body, reason: commit(reason) });
    const { index } = recovered;

    const stopped = [...governance.systems.values()]
      .filter(({ mode }) => mode !== "stopped")
      .map(({ name, mode }) => ({ system: name, mode }));
    for (const { system, mode } of stopped) {
      const why = commit(`The log was recovered (event ${index}), and an admin must review that.`);
      append("mode.set", CONSOLE, { system, from: mode, mode: "stopped", reason: why });
    }
    const invites = [...governance.invites.values()].filter((invite) => !whyVoid(governance, invite, time));
    for (const { created } of invites) append("invite.revoked", CONSOLE, { invite: created.index });

    const severity = body.successor ? "critical" : "warning";
    const detail = explainRecovery(recovered);
    append("finding.raised", CONSOLE, makeFinding(index, { rule: "log-recovered", severity, events: [index], detail }));
    return { recovered, stopped, proposals: proposals.length, invites: invites.length };
  });
  return { ...declared, ...(await closeOpenRuns(gate, log)) };
}

/**
 * A run may have read more than the log now shows, so its context would be too clean, and its request may have been
 * used. Closing a run withdraws its requests.
 */
async function closeOpenRuns(gate: Gate, log: LogReader): Promise<Pick<Halted, "runs" | "requests">> {
  const roots = [...new Set([...log.openStreams()].flatMap(({ stream }) => runOfStream(stream) ?? []).map(rootRunId))];
  let requests = 0;
  for (let first = 0; first < roots.length; first += RUNS_AT_ONCE) {
    const closing = roots.slice(first, first + RUNS_AT_ONCE).map((run) =>
      gate.inRun({
        run,
        actor: CONSOLE,
        work: (session) => closeRun(session, run),
        reply: ({ events }) => events.filter(({ type }) => type === "request.withdrawn").length,
      }),
    );
    for (const withdrawn of await Promise.all(closing)) requests += withdrawn;
  }
  return { runs: roots.length, requests };
}
