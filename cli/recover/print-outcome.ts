import { utc } from "../../evidence/pack/describe-scope.ts";
import { counted, formatCount } from "../../flow/wording.ts";
import type { Doubt, Outcome } from "../../gate-worker/server/index.ts";
import type { Terminal } from "../terminal.ts";

const KEEP_NAME = "If none is newer than the mirror's, give that with --checkpoint, and the log keeps its name.";

const WHY: Record<Doubt, string> = {
  "lacks-signed": "Events were signed that neither the database nor a mirror holds.",
  "stale-folder": `The data folder is older than the mirror, so it cannot tell what was signed last. Compare the checkpoints that witnesses and auditors hold. ${KEEP_NAME}`,
  "several-instances": `Several instances ran, and each may have signed more. Compare the checkpoints in their data folders. ${KEEP_NAME}`,
  asked: "You asked for one.",
};

function stepsOf({ recovered, stopped, mirror, doubt, erasedAgain, runs, requests, proposals, invites }: Outcome) {
  const { index, body } = recovered;
  const { restored, successor } = body;
  const gap = successor?.lost ? `at least ${counted(successor.lost, "event")}` : "unknown size";
  return [
    mirror && `Append ${counted(index - restored, "event")} again from ${mirror}. Their content is lost.`,
    erasedAgain > 0 && `Erase ${counted(erasedAgain, "item")} again that the backup had brought back.`,
    successor && doubt
      ? `Start a successor log with the ${counted(index, "surviving event")}, and declare a gap of ${gap} since ${utc(successor.after)}. ${WHY[doubt]}`
      : "Keep the log's name and key, since it holds all that was signed.",
    stopped.length > 0 && `Stop ${stopped.map(({ system, mode }) => `${system} (was ${mode})`).join(", ")}.`,
    `Close ${counted(runs, "open run")}, void ${counted(requests, "request")}, ${counted(proposals, "proposal")} and ${counted(invites, "invite")}, and end every login.`,
  ].filter((step) => typeof step === "string");
}

export function printOutcome(outcome: Outcome, isDone: boolean, { print }: Terminal): void {
  const { recovered, signed, code, checklist } = outcome;
  const { restored, successor } = recovered.body;
  const newest = signed === undefined ? "No checkpoint was found" : `The newest checkpoint has ${formatCount(signed)}`;
  print(`The database ${isDone ? "held" : "holds"} ${counted(restored, "event")}. ${newest}.`);
  print(isDone ? `\nThis was done, and is on record as event ${recovered.index}:` : "\nRecovery would:");
  for (const step of stepsOf(outcome)) print(`  - ${step}`);
  if (!isDone) {
    print(`\nNothing is changed yet. To do it, repeat the command with: --confirm ${code} --reason TEXT`);
    return;
  }
  if (successor) print(`\nThe successor's key is ${successor.vkey}`);
  print("\nStart the server. Before a system can be resumed, an admin must see to this:");
  for (const item of checklist) print(`  - ${item}`);
  print('and then confirm it on /integrity, or with "flowledger recover review --note TEXT".');
}

/** A preview's successor has a name that the real one will not have. */
export function outcomeToJson(outcome: Outcome, isDone: boolean) {
  const { recovered, code, signed = null, stopped, runs, requests, proposals, invites, erasedAgain } = outcome;
  const { restored, successor } = recovered.body;
  const named = isDone && { origin: successor?.origin, vkey: successor?.vkey };
  return {
    done: isDone,
    code,
    restored,
    signed,
    appended: recovered.index - restored,
    erasedAgain,
    successor: successor ? { why: outcome.doubt, lost: successor.lost, ...named } : null,
    stopped,
    ended: { runs, requests, proposals, invites },
    ...(isDone && { event: recovered.index, checklist: outcome.checklist }),
  };
}
