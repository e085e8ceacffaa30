import { counted } from "../../../../flow/wording.ts";
import { titleOfFinding } from "../../../worker/index.ts";
import { type Sentences, some } from "./sentence.ts";

const ANCHOR_FAULTS = {
  unreachable: "could not be reached",
  refused: "refused a checkpoint",
  invalid: "gave an answer that does not verify",
  fork: "has seen another history of this log",
};

const WAYS_IN = {
  invite: "by a link",
  "lost-keys": "by a link for lost keys",
  passkey: "with a passkey",
  oidc: "through the identity provider",
  demo: "by a link of the demo",
};

export const OPERATION_SENTENCES: Sentences = {
  "server.started": ({ version }) => `A server of version ${version} began to answer.`,
  "server.heartbeat": () => "A server was still answering.",
  "server.stopped": () => "A server stopped in good order.",
  "log.checked": ({ size, damage }) =>
    damage === null
      ? `The first ${counted(size, "event")} of the stored log passed a full check.`
      : `The stored log failed a check. ${damage}`,
  "login.started": ({ via }, { actor }) => `${actor} signed in ${WAYS_IN[via]}.`,
  "login.ended": (_, { actor }) => `${actor} signed out.`,
  "login.refused": ({ via, fault }, { actor }) =>
    `${actor} was refused a sign-in ${WAYS_IN[via]}: ${fault.replace(/[-_]/g, " ")}.`,
  "finding.raised": ({ rule }) => `Finding: ${titleOfFinding(rule)}.`,
  "finding.acknowledged": ({ finding }, { actor }) => `${actor} acknowledged finding ${finding}.`,
  "note.added": ({ event }, { actor }) => `${actor} attached a note to event ${event}.`,
  "value.searched": (_, { actor }) => `${actor} searched for a value in content above their clearance.`,
  "content.revealed": ({ event }, { actor }) => `${actor} was shown the content of event ${event}.`,
  "reconciliation.kept": (_, { actor }) => `${actor} reconciled a bank statement.`,
  "reconciliation.settled": ({ row, reconciliation, accepted }, { actor }) =>
    `${actor} ${accepted ? "accepted" : "rejected"} row ${row} of reconciliation ${reconciliation}.`,
  "layout.confirmed": (_, { actor }) => `${actor} confirmed the columns of a bank statement.`,
  "view.exported": ({ rows, view }, { actor }) => `${actor} exported ${some(rows, "row")} of ${view}.`,
  "view.saved": ({ view }, { actor }) => `${actor} saved a view of ${view}.`,
  "view.forgotten": ({ saved }, { actor }) => `${actor} removed saved view ${saved}.`,
  "view.matched": ({ saved, rows }) => `Watched view ${saved} has ${some(rows, "new row")}.`,
  "signature.refused": ({ request, fault }, { actor }) =>
    `${actor} tried to sign request ${request}, and was refused: ${fault.replaceAll("-", " ")}.`,
  "change.refused": ({ system, rule, by }, { actor }) =>
    `${actor} tried to ${by === "gate" ? "propose" : "put through"} a change to ${system}, which the rule ${rule} refused.`,
  "anchor.recorded": ({ anchor, size }) => `The anchor ${anchor} vouched for the first ${some(size, "event")}.`,
  "anchor.failed": ({ anchor, fault }) => `The anchor ${anchor} ${ANCHOR_FAULTS[fault]}.`,
  "pack.exported": ({ system, run, content }, { actor }) =>
    `${actor} exported a pack of evidence on ${run ? "one run" : (system ?? "all systems")}, ${content ? "with" : "without"} content.`,
  "content.erased": ({ items, order }) =>
    `The content of ${some(items, "item")} was destroyed, ${order === undefined ? "at the end of its retention" : `under erasure ${order}`}.`,
  "subject.searched": ({ found, exported }, { actor }) =>
    `${actor} searched for a person's data, and ${exported ? "exported" : "found"} ${some(found, "item")}.`,
  "report.downloaded": ({ report }, { actor }) => `${actor} downloaded report ${report}.`,
  reported: (_, { actor }) => `${actor} reported an event from another gate.`,
};
