import type { RiskClass } from "../../../flow/events/compliance.ts";
import { counted, formatCount } from "../../../flow/wording.ts";
import { describeDuration } from "../../../ledger/format/duration.ts";
import type { Figures } from "../figures/fold.ts";
import { spanMilliseconds, sumBy } from "../figures/section.ts";
import { cite, describeLength, percent, times } from "./wording.ts";

/** One provision of Regulation (EU) 2024/1689, in our own words. */
export interface Clause {
  readonly clause: string;
  readonly title: string;
  readonly asks: string;
  readonly evidence: readonly string[];
  readonly cannotShow: string;
}

const changesOf = ({ governance }: Figures, ...kinds: string[]) =>
  governance.changes.filter(({ what }) => kinds.includes(what));

function recording({ extent, use, outages }: Figures): Clause {
  const { first, last, registered } = extent;
  return {
    clause: "12(1)",
    title: "Automatic recording",
    asks: "The provider makes the system able to record events automatically, throughout its life. That is an ability: it sets no retention period, and asks for no hashing or signing.",
    evidence: [
      registered
        ? `The system was registered with the gate${cite([registered])}, which writes each decision before it answers.`
        : "The system was not yet registered.",
      first === null
        ? "The log has no event in the period."
        : `The period is events ${first} to ${last} of the log, with none missing between them. Of those, ${formatCount(use.events)} are this system's.`,
      outages.length > 0
        ? `For ${describeLength(outages)}, no server is shown to have run (section 5).`
        : spanMilliseconds(extent.covered) > 0
          ? "The servers' starts, stops and heartbeats show no downtime."
          : "The log covers no part of the period.",
    ],
    cannotShow:
      "That every action went through the gate. An unbroken log says nothing of events that were never sent, and the gate's decisions are only one part of what a system may need to log.",
  };
}

function risks(figures: Figures): Clause {
  const { calls, injections, governance, findings } = figures;
  const [policies, modes] = [changesOf(figures, "policy", "files", "feed"), changesOf(figures, "mode")];
  const blocks = { count: calls.blocked, events: calls.blocks.flatMap(({ events }) => events).sort((a, b) => a - b) };
  return {
    clause: "12(2)(a)",
    title: "Risks and substantial modifications",
    asks: "The logs help to identify a substantial modification, and situations that may put people's health, safety or fundamental rights at risk (Article 79(1)).",
    evidence: [
      `${counted(calls.blocked, "block")}${cite(blocks)}, each with its cause and the policy that decided it.`,
      `${counted(injections.signed.length, "signed declassification")}${cite(injections.signed)} and ${counted(findings.length, "finding")}${cite(findings)}.`,
      `${counted(policies.length, "new version")} of the policy, lists or prompts${cite(policies)}, and ${counted(modes.length, "setting")} of the mode${cite(modes)}.`,
      ...changesOf(figures, "rules").map(
        (change) =>
          `An upgrade of the gate, which from then on decided by version ${change.to} of its rules${cite([change])}.`,
      ),
      `${counted(governance.versions.length, "pairing")} of a model and an agent version${cite(governance.versions.map(({ first }) => ({ event: first })))}.`,
    ],
    cannotShow:
      "Whether an event is a risk, or a change is substantial, in law. A purely commercial loss is not such a risk, and a blocked call is not in itself a serious incident (Article 3(49)).",
  };
}

function postMarket({ calls, use }: Figures): Clause {
  const total = calls.allowed + calls.blocked;
  const policies = calls.byPolicy.map(({ first }) => ({ event: first }));
  return {
    clause: "12(2)(b)",
    title: "Post-market monitoring",
    asks: "The logs support the monitoring that the provider carries out once the system is on the market (Article 72).",
    evidence: [
      total === 0
        ? "No call was decided."
        : `Of ${counted(total, "call")}, ${percent(calls.allowed, total)} were allowed and ${percent(calls.blocked, total)} blocked; ${percent(calls.requests, total)} were put to a person.`,
      `Section 3 has the counts for ${counted(use.days.length, "day")}, ${counted(calls.byTool.length, "tool")} and ${counted(policies.length, "policy", "policies")}${cite(policies)}.`,
      `${counted(calls.failed.count, "call")} ended in an error${cite(calls.failed)}.${calls.aborted ? ` ${counted(calls.aborted.count, "call")} did not run, being aborted first${cite(calls.aborted)}.` : ""}`,
    ],
    cannotShow:
      "Whether the system's outputs were accurate or fair, what they meant for people, or that a monitoring plan exists and is followed.",
  };
}

function operation({ use, calls, findings }: Figures): Clause {
  const periods = use.periods.map(({ first }) => ({ event: first }));
  const acknowledged = findings.flatMap((finding) => finding.acknowledged ?? []);
  return {
    clause: "12(2)(c)",
    title: "Monitoring of operation",
    asks: "The logs let the deployer monitor the system as it operates (Article 26(5)).",
    evidence: [
      `${counted(use.runs, "run")}, each recorded step by step, in ${counted(periods.length, "period")} of use${cite(periods)}.`,
      `${counted(calls.requests, "request")} entered the queue for signatures.`,
      findings.length === 0
        ? "No finding was raised."
        : `${formatCount(acknowledged.length)} of ${counted(findings.length, "finding")} had been acknowledged by the period's end${cite(acknowledged)}.`,
    ],
    cannotShow: "That anyone looked, or looked with care.",
  };
}

function biometrics({ governance, use, oversight }: Figures, riskClass: RiskClass | null): Clause {
  const everDeclared = governance.changes.some(({ from, to }) => [from, to].includes("annex-iii-1a"));
  const applies = riskClass === "annex-iii-1a" || everDeclared;
  return {
    clause: "12(3), 14(5)",
    title: `Remote biometric identification${applies ? "" : ": not applicable"}`,
    asks: "Only for systems of Annex III 1(a): the logs hold the start and end of each use, the reference database, the input that matched and who verified the result; and, as a rule, two people confirm an identification.",
    evidence: applies
      ? [
          `(a) Each of ${counted(use.runs, "run")} has its start and, once closed, its end in the enclosed events.`,
          "(b), (c) A reference database and a matching input are recorded only if the system sent them as a tool's arguments or results. Their content is not enclosed.",
          `(d) ${counted(oversight.signers.length, "person", "people")} signed decisions${cite(oversight.approved)}. Section 4 names the signers of each.`,
        ]
      : [
          riskClass === null
            ? "No risk class is declared, so nothing says that this is such a system."
            : "The profile does not declare remote biometric identification. Unlocking a passkey with a fingerprint does not make it so.",
        ],
    cannotShow: applies
      ? "Matches that the system did not send, the competence of those who verified, or that two accounts are two people."
      : "Whether the declaration is right.",
  };
}

function humanOversight({ oversight }: Figures): Clause {
  const { approved, rejected, revoked, stops, waits } = oversight;
  return {
    clause: "14",
    title: "Human oversight",
    asks: "The provider designs the system so that people can oversee it: understand it, guard against relying on it too much, overrule it, and stop it.",
    evidence: [
      `${counted(approved.count, "request")} approved${cite(approved)}. Each signature binds the call's arguments, their labels and a reason.`,
      waits
        ? `14(4)(b): ${percent(approved.count, approved.count + rejected.count)} of decided requests were approved. The median wait was ${describeDuration(waits.median)}, and the shortest ${describeDuration(waits.fastest)}.`
        : "14(4)(b): no request was decided, so there is no approval rate.",
      `14(4)(d): ${formatCount(rejected.count)} rejected${cite(rejected)} and ${formatCount(revoked.count)} revoked before use${cite(revoked)}.`,
      `14(4)(e): ${counted(stops.count, "stop")}${cite(stops)}. While stopped, the gate blocks every call.`,
    ],
    cannotShow:
      "That oversight was adequate, what a signer saw or understood, that an action was undone, or that a stop halted anything outside the gate.",
  };
}

function retention(figures: Figures): Clause {
  const { keeping, governance } = figures;
  const { retentionMonths, event } = governance.profile;
  const changes = changesOf(figures, "retention");
  return {
    clause: "19, 26(6)",
    title: "Keeping the logs",
    asks: "Provider and deployer each keep the logs under their control for a period that suits the purpose, and for six months at least, unless other law, above all on data protection, says otherwise. Financial institutions keep them with their other regulated records.",
    evidence: [
      retentionMonths === null || event === null
        ? "No retention period was in force at the period's end."
        : `Content is kept for ${retentionMonths} calendar months${cite([{ event }])}. The gate refuses less than six.`,
      `Events are never removed: they reach back to event 0. The retention period was ${times("set or changed", changes.length)}${cite(changes)}.`,
      `${counted(keeping.purgedItems, "item")} purged${cite(keeping.purges)}, ${counted(keeping.erasures.length, "erasure")}${cite(keeping.erasures)} and ${counted(keeping.holds.length, "legal hold")}${cite(keeping.holds)}.`,
    ],
    cannotShow:
      "That the period suits the purpose, which sector's rules govern it, or that the logs will be kept in future.",
  };
}

function deployerDuties({ authority, governance, oversight, keeping }: Figures): Clause {
  const people = new Set(authority.grants.map(({ person }) => person));
  const stopped = governance.modes.filter(({ mode }) => mode === "stopped");
  const signatures = sumBy(oversight.signers, ({ approve, reject, revoke }) => approve + reject + revoke);
  return {
    clause: "26(2), 26(5)",
    title: "The deployer's monitoring",
    asks: "The deployer gives oversight to competent people and monitors operation. On a suspected risk it suspends use and informs the provider and the authority; it reports a serious incident at once.",
    evidence: [
      `${counted(people.size, "person", "people")} held a role or a place in an approver group${cite(authority.grants)}, and made ${counted(signatures, "signature")}.`,
      stopped.length > 0
        ? `Use was suspended for ${describeLength(stopped)}${cite(stopped)}.`
        : "Use was not suspended.",
      `Evidence was ${times("exported from the deployment", keeping.exports.count)}${cite(keeping.exports)}.`,
    ],
    cannotShow:
      "Training or competence, when someone became aware of a risk, or that anyone was informed: the ledger has no record of incidents or of notices.",
  };
}

export const assessClauses = (figures: Figures, riskClass: RiskClass | null): Clause[] =>
  [recording, risks, postMarket, operation, biometrics, humanOversight, retention, deployerDuties].map((clause) =>
    clause(figures, riskClass),
  );

/** The dates are those of Article 113, as amended by Regulation (EU) 2026/1744. */
export function describeApplicability(riskClass: RiskClass | null): string {
  if (riskClass === "not-high-risk") {
    return "These articles concern high-risk systems only. This system is declared not to be one, so the report is voluntary, and Articles 19 and 26(6) give no ground for keeping its personal data.";
  }
  const dates = {
    annexIii: "from 2 December 2027 for the systems of Annex III",
    annexI: "from 2 August 2028 for the systems of Annex I",
  };
  const start =
    riskClass === null
      ? `${dates.annexIii}, and ${dates.annexI}`
      : dates[riskClass === "annex-i" ? "annexI" : "annexIii"];
  const undeclared = riskClass === null ? " No risk class is declared for this one." : "";
  return `These articles concern high-risk systems only. Under Article 113, as amended by Regulation (EU) 2026/1744, they apply ${start}; a system already on the market by then may have longer.${undeclared}`;
}
