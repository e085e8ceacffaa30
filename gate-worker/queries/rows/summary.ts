import { BODIES, type Event } from "../../../flow/events/event.ts";
import type { Access } from "../../../flow/events/people.ts";
import { explainVerdict } from "../../../flow/explain/verdict.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { titleOfFinding } from "../../findings/titles.ts";
import type { Namer } from "../names.ts";

const both = new Intl.ListFormat("en", { type: "conjunction" });

const DECLASSIFIED = { endorse: "endorsed", release: "released", override: "let past a rule" };
const SIGNED = { approve: "approved", reject: "rejected", revoke: "revoked" };
const MODE_SET = { stopped: "stopped", enforce: "set to enforce", observe: "set to observe" };

function describeAccess({ to, systems }: Access): string {
  const what = "role" in to ? `the ${to.role} role` : `a place in ${to.group}`;
  return `${what} on ${systems === "all" ? "all systems" : both.format(systems)}`;
}

function describeDeclassification({ body }: Event<"declassified">, name: Namer): string {
  const { tool, argument, kind, channel } = body;
  const subject = tool === undefined ? "A plan's condition" : `${tool}.${argument}`;
  if (channel.name === "signed") {
    return `${subject} was ${DECLASSIFIED[kind]} on the signature of ${both.format(channel.signatures.map(({ signer }) => name(signer).name))}.`;
  }
  const sets = new Set(channel.matches?.map(({ source, field }) => (field ? `${source}.${field}` : source)));
  const as = sets.size > 0 ? `as a value from ${both.format(sets)}` : "by its type";
  return `${subject} was ${DECLASSIFIED[kind]} ${as}, for ${channel.bits} ${channel.bits === 1 ? "bit" : "bits"}.`;
}

function describe(governance: Governance, event: Event, name: Namer): string | undefined {
  const actor = event.actor === "console" ? "The console" : name(event.actor).name;
  const { type, body } = event;
  switch (type) {
    case "call.decided":
      return explainVerdict(governance.policies.policy(body.policy), body).sentence;
    case "call.finished":
      return `Call ${body.call} ${body.status === "ok" ? "succeeded" : "failed"}${body.vouches ? ", and its key vouched for the result" : ""}.`;
    case "declassified":
      return describeDeclassification(event, name);
    case "run.opened":
      if (body.parent !== undefined) return "A child run began.";
      return `${body.imported ? "A recorded run was imported" : "A run began"}${body.person ? ` for ${name(body.person).name}` : ""}.`;
    case "run.closed":
      return "The run ended.";
    case "value.attested":
      return `A value entered from ${body.source ?? "an undeclared source"} as ${body.label}.`;
    case "value.written":
      return `The model or the caller wrote a value${body.choice.plan === undefined ? "" : ` under plan ${body.choice.plan}`}.`;
    case "value.computed":
      return `The gate computed a value by "${body.operation}"${body.choice.plan === undefined ? "" : ` under plan ${body.choice.plan}`}.`;
    case "value.read":
      return `The model read value ${body.value}, and its context is now ${body.link.label}.`;
    case "plan.branched":
      return `Plan ${body.plan} branched on value ${body.condition}.`;
    case "request.opened":
      return `A call of ${body.tool} was held for ${both.format(body.terms.map(({ quorum, group }) => `${quorum} of ${group}`))} to sign.`;
    case "request.signed":
      return `${actor} ${SIGNED[body.decision]} request ${body.request}${body.browserKey ? ", with a key kept in a browser" : ""}.`;
    case "request.withdrawn":
      return `Request ${body.request} was withdrawn.`;
    case "signature.refused":
      return `A signature by ${actor} on request ${body.request} was refused: ${body.fault.replaceAll("-", " ")}.`;
    case "system.created":
      return `${actor} created the system ${body.system}, in ${body.mode} mode.`;
    case "mode.set":
      return `${body.system} was ${MODE_SET[body.mode]} by ${name(event.actor).name}.`;
    case "tree.changed":
      return `${actor} put a new version of the policy, lists and prompts of ${body.system} in force.`;
    case "setting.changed":
      return `${actor} changed the setting ${body.name}${body.value === null ? "" : ` to ${body.value}`}.`;
    case "key.created":
      return `${actor} created the key ${name(body.key).name}, with ${both.format(body.rights)}.`;
    case "key.revoked":
      return `${actor} revoked the key ${name(body.key).name}.`;
    case "invite.created":
      return `${actor} made an invite${body.grants.length > 0 ? ` for ${both.format(body.grants.map(describeAccess))}` : ""}.`;
    case "person.joined":
      return `${actor} accepted an invite.`;
    case "grant.given":
      return `${actor} gave ${name(body.person).name} ${describeAccess(body.access)}.`;
    case "grant.revoked": {
      const given = governance.grants.get(body.grant)?.given.body;
      return given && `${actor} took ${describeAccess(given.access)} from ${name(given.person).name}.`;
    }
    case "signing-key.enrolled":
      return `${body.kind === "passkey" ? "A passkey" : "A key kept in a browser"} was enrolled for ${name(body.person).name}.`;
    case "finding.raised":
      return `Finding: ${titleOfFinding(body.rule)}.`;
    case "finding.acknowledged":
      return `${actor} acknowledged finding ${body.finding}.`;
    case "note.added":
      return `${actor} attached a note to event ${body.event}.`;
    case "content.revealed":
      return `${actor} was shown the content of event ${body.event}.`;
    case "view.exported":
      return `${actor} exported ${body.rows} ${body.rows === 1 ? "row" : "rows"} of ${body.view}.`;
    case "anchor.recorded":
      return `${body.anchor} vouched for the first ${body.size} events.`;
    default:
      return undefined;
  }
}

/** What happened, in a sentence that holds no content but people's names. */
export function summaryOf(governance: Governance, event: Event, name: Namer): string {
  if (event.type === "call.decided" && !governance.policies.has(event.body.policy))
    return "It names a policy that was never in force.";
  return describe(governance, event, name) ?? BODIES[event.type].description ?? event.type;
}
