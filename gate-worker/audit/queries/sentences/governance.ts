import { describeLoad } from "../../../../flow/change/feed-rights.ts";
import { describeAct } from "../../../../flow/change/loosening/describe.ts";
import type { Body } from "../../../../flow/events/event.ts";
import type { Access } from "../../../../flow/events/people.ts";
import { isDestinationSetting } from "../../../../flow/governance/settings.ts";
import { describeBudgets } from "../../../../flow/policy/budgets.ts";
import { classifyTreeChange } from "../../../../flow/trust-injections.ts";
import { counted } from "../../../../flow/wording.ts";
import { joinWithAnd, type Sentences, some, type Telling } from "./sentence.ts";

const ANCHORS = { sigstore: "Sigstore log", rfc3161: "timestamp authority", witness: "witness" };
const DIRECTIONS = { widens: "widens", narrows: "narrows", neutral: "neither widens nor narrows" };
const ERASED = { subject: "a person's data", run: "a run's content", value: "a value" };

function accessInWords({ to, systems }: Access): string {
  const what = "role" in to ? `the ${to.role} role` : `a place in ${to.group}`;
  return `${what} on ${systems === "all" ? "all systems" : joinWithAnd(systems)}`;
}

function treeChange(body: Body<"tree.changed">, { actor, name, governance }: Telling): string {
  const { system, base, restores, signers, feed, budgets } = body;
  if (feed) return `${actor} fed ${describeLoad(feed)}, in ${system}.`;
  const what = classifyTreeChange(governance, { body });
  const appliers = signers?.length ? joinWithAnd(signers.map(name)) : actor;
  if (what === "feed") return `${appliers} signed a feed's load of a list of ${system} into force.`;
  if (budgets && what === "budget")
    return `${appliers} put a policy of ${system} in force that raises its bit budgets, to ${describeBudgets(budgets)}.`;
  if (restores !== undefined)
    return `${appliers} rolled the policy and files of ${system} back to version ${restores}.`;
  return `${appliers} put ${base === null ? "the first" : "a new"} version of the policy and files of ${system} in force.`;
}

export const GOVERNANCE_SENTENCES: Sentences = {
  "log.started": ({ origin, rules = 1 }) =>
    `The ledger began, under the name ${origin}, with version ${rules} of the gate's rules.`,
  "rules.adopted": ({ from, version }) =>
    `Flowledger was upgraded: from here on the gate decides by version ${version} of its rules. Earlier events are still checked by version ${from}.`,
  "log.recovered": ({ successor }, { actor }) =>
    successor
      ? `${actor} recovered the log after a restore, with a gap. It goes on as ${successor.origin}.`
      : `${actor} recovered the log after a restore, with every signed event.`,
  "recovery.reviewed": ({ recovery }, { actor }) => `${actor} reviewed the recovery of event ${recovery}.`,
  "system.created": ({ system, mode }, { actor }) => `${actor} created the system ${system}, in ${mode} mode.`,
  "mode.set": ({ system, from, mode, until, signed }, { actor, name }) => {
    if (until) {
      const signers = signed ? `, signed by ${joinWithAnd(signed.signers.map(name))}` : "";
      return `${actor} set ${system} to observe until ${until.slice(0, 16).replace("T", " ")} UTC${signers}.`;
    }
    if (mode === "stopped") return `${actor} stopped ${system}.`;
    return from === "stopped" ? `${actor} resumed ${system}, in ${mode} mode.` : `${actor} set ${system} to ${mode}.`;
  },
  "tree.changed": treeChange,
  "change.proposed": ({ system, direction, restores, feed }, { actor }) => {
    const change = feed === undefined ? `a change to ${system}` : `a load of the list ${feed} of ${system}`;
    const what = restores === undefined ? change : `to roll ${system} back to version ${restores}`;
    return `${actor} proposed ${what}, which ${DIRECTIONS[direction]} what it may do.`;
  },
  "change.signed": ({ system, proposal, decision }, { actor }) =>
    `${actor} signed to ${decision === "approve" ? "apply" : "reject"} change ${proposal} to ${system}.`,
  "loosening.proposed": ({ act }, { actor, name }) => `${actor} proposed to ${describeAct(act, name)}.`,
  "loosening.signed": ({ proposal, decision }, { actor }) =>
    `${actor} signed to ${decision === "approve" ? "apply" : "reject"} loosening ${proposal}.`,
  "setting.changed": ({ name, value }, { actor }) =>
    isDestinationSetting(name)
      ? `${actor} ${value === null ? "removed a" : `set a ${value}`} destination for notifications.`
      : `${actor} changed the setting ${name}${value === null ? "" : ` to ${value}`}.`,
  "key.created": ({ key, rights, expires, replaces }, { actor, name }) =>
    `${actor} ${replaces ? "replaced" : "created"} the key ${name(key)}, with ${joinWithAnd(rights)}${expires ? `, until ${expires.slice(0, 10)} (UTC)` : ""}.`,
  "key.revoked": ({ key }, { actor, name }) => `${actor} revoked the key ${name(key)}.`,

  "invite.created": ({ grants }, { actor }) =>
    `${actor} made an invite${grants.length > 0 ? ` for ${joinWithAnd(grants.map(accessInWords))}` : ""}.`,
  "invite.revoked": ({ invite }, { actor }) => `${actor} withdrew invite ${invite} before anyone used it.`,
  "person.joined": ({ displaces }, { actor }) =>
    `${actor} accepted an invite${displaces ? ", and took over the address from someone who had only typed it" : ""}.`,
  "person.confirmed": ({ person, byProvider }, { actor, name }) =>
    `${byProvider ? "The identity provider" : actor} confirmed the address of ${name(person)}.`,
  "person.removed": ({ person }, { actor, name }) => `${actor} removed ${name(person)}.`,
  "provider-group.mapped": ({ grants }, { actor }) =>
    `${actor} gave the members of a group at the identity provider ${joinWithAnd(grants.map(accessInWords))}.`,
  "provider-group.unmapped": ({ mapping }, { actor }) =>
    `${actor} ended mapping ${mapping} of a group at the identity provider.`,
  "person.signed-out": ({ person }, { actor, name }) => `${actor} ended every login of ${name(person)}.`,
  "grant.given": ({ person, access, mapping }, { actor, name }) =>
    `${actor} gave ${name(person)} ${accessInWords(access)}${mapping === undefined ? "" : ", through a group at the identity provider"}.`,
  "grant.revoked": ({ grant, byProvider }, { actor, name, governance }) => {
    const given = governance.grants.get(grant)?.given.body;
    return (
      given &&
      `${byProvider ? "The identity provider" : actor} took ${accessInWords(given.access)} from ${name(given.person)}.`
    );
  },
  "signing-key.enrolled": ({ kind, person }, { name }) =>
    `${kind === "passkey" ? "A passkey" : "A key kept in a browser"} was enrolled for ${name(person)}.`,
  "signing-key.revoked": ({ key }, { actor, name, governance }) => {
    const holder = governance.signingKeys.get(key)?.enrolled.body.person;
    return holder && `${actor} revoked a signing key of ${name(holder)}.`;
  },

  "upstream.added": ({ upstream, url }, { actor }) => `${actor} added the model upstream ${upstream}, at ${url}.`,
  "upstream.removed": ({ upstream }, { actor }) => `${actor} removed the model upstream ${upstream}.`,

  "anchor.added": ({ anchor, kind }, { actor }) => `${actor} added the ${ANCHORS[kind]} ${anchor} as an anchor.`,
  "anchor.removed": ({ anchor }, { actor }) => `${actor} removed the anchor ${anchor}.`,
  "secret.rotated": ({ secret }, { actor }) =>
    `${actor} began to replace the secret that encrypts the ledger. New writes use secret ${secret}.`,
  "secret.retired": ({ before, abandoned }, { actor }) =>
    `${actor} finished the change to secret ${before}${abandoned > 0 ? `, and gave up the damaged rows of ${counted(abandoned, "event")}` : ""}. Earlier secrets are no longer accepted.`,
  "anchor-key.rotated": (_, { actor }) => `${actor} set a new key to sign this log's entries in Sigstore.`,
  "log-key.rotated": (_, { actor }) => `${actor} set a new key to sign the log's checkpoints.`,

  "profile.set": ({ system, retentionMonths: months }, { actor }) =>
    `${actor} declared the profile of ${system}, whose content is kept for ${months === null ? "good" : some(months, "month")}.`,
  "profile.redacted": ({ system }) => `An erasure took some texts out of a profile of ${system}.`,
  "hold.placed": ({ system, run, gathered }, { actor }) =>
    `${actor} placed a legal hold on ${gathered ? "chosen events" : run ? "a run" : "a period"} of ${system}.`,
  "hold.released": ({ hold }, { actor }) => `${actor} released legal hold ${hold}.`,
  "erasure.ordered": ({ cause }, { actor }) => `${actor} ordered the erasure of ${ERASED[cause]}.`,
  "retention.applied": ({ system, items, months }) =>
    `A purge erased ${some(items, "item")}${system ? ` of ${system}` : ""} older than ${some(months, "month")}.`,
  "report.ordered": ({ system, schedule }, { actor }) =>
    schedule === undefined ? `${actor} asked for a report on ${system}.` : `A scheduled report on ${system} fell due.`,
  "report.scheduled": ({ system, every }, { actor }) =>
    every
      ? `${actor} scheduled a report on ${system} for every ${every}.`
      : `${actor} ended the scheduled reports on ${system}.`,
  "report.announced": ({ report }) => `The end of scheduled report ${report} was announced.`,
  "report.made": ({ report, verified }) =>
    `Report ${report} was finished${verified ? "" : ", and says that the log failed its checks"}.`,
  "routine.carried": () => "The state of reports and purges was carried forward.",
  "report.failed": ({ report }) => `Report ${report} could not be made.`,
};
