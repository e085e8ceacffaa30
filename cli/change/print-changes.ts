import { CONSOLE } from "../../flow/events/scalars.ts";
import { requireSystem } from "../../flow/governance/state.ts";
import { printable } from "../../flow/wording.ts";
import { createReader } from "../../gate-worker/audit/index.ts";
import { listProposals, readReview, whatIf } from "../../gate-worker/change/index.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import type { Terminal } from "../terminal.ts";
import { describeWhatIf } from "./print-what-if.ts";

export async function printChanges(
  services: Services,
  { system, json }: { system?: string; json?: boolean },
  terminal: Terminal,
): Promise<void> {
  if (system !== undefined) requireSystem(services.gate.governance, system);
  const rows = (await listProposals(services, createReader(services, CONSOLE))).filter(
    (row) => system === undefined || row.system === system,
  );
  for (const row of rows) {
    const columns = [String(row.id), row.system, row.status, row.direction, row.proposer.name, row.summary];
    terminal.print(json ? JSON.stringify(row) : columns.map(printable).join("\t"));
  }
  if (rows.length === 0) terminal.note("Nothing has been proposed.");
}

export async function printChange(
  services: Services,
  { id, json }: { id: number; json?: boolean },
  terminal: Terminal,
): Promise<void> {
  const { proposed, status, summary, requirements, base, outcome, notRestored } = await readReview(
    services,
    createReader(services, CONSOLE),
    id,
  );
  const { system, direction, evidence } = proposed.body;
  const past =
    outcome &&
    (await whatIf(services, base, outcome.after, {
      onProgress: (done, total) => terminal.progress("Replaying", done, total),
    }));
  if (json) {
    const { widenings, diff } = outcome ?? {};
    const shown = {
      id,
      system,
      status,
      summary,
      base: base.tree.index,
      direction,
      widenings,
      evidence,
      requirements,
      notRestored,
      diff,
      whatIf: past,
    };
    return terminal.print(JSON.stringify(shown));
  }
  const lines = [
    `Change ${id} to ${system}, against version ${base.tree.index}: ${status}. ${summary}`,
    `Direction: ${direction}${outcome?.widenings.length ? `. It ${outcome.widenings.join("; ")}` : ""}.`,
    `Takes: ${requirements.map(({ who, signed }) => `${who} (${signed} signed)`).join(" and ")}.`,
    `Evidence: events ${evidence.join(", ")}.`,
    ...(notRestored.length > 0 ? [`Not restored: ${notRestored.join(", ")}.`] : []),
    "",
    ...(outcome && past
      ? [...outcome.diff.split(/\r?\n/), ...describeWhatIf(past)]
      : ["The diff, or a file that it changes, has been erased or lost."]),
  ];
  for (const line of lines) terminal.print(line.split("\t").map(printable).join("\t"));
}
