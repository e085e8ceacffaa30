import type { Governance } from "../../../flow/governance/state.ts";
import type { Seen } from "../projections/projection.ts";
import { type Finding, makeFinding } from "./finding.ts";

const HASTY_SECONDS = 10;
const HASTY_APPROVALS = 5;

/** By signer: when they last signed, and the start of their present streak of hasty approvals. */
export type Paces = Record<string, { readonly signed: string; readonly hasty: readonly number[] }>;

/**
 * The time to read a request starts when it opens or when the signer is done with the one before, whichever is later.
 * So it is also caught when someone clicks through a queue that has waited for hours.
 */
export function rubberStamping({ event, family }: Seen, paces: Paces): Finding[] {
  const opened = event.type === "request.signed" && family?.requests.get(event.body.request)?.opened;
  if (!opened || event.type !== "request.signed") return [];
  const { signed = opened.time, hasty = [] } = paces[event.actor] ?? {};
  const reading = Date.parse(event.time) - Math.max(Date.parse(signed), Date.parse(opened.time));
  const isHasty = event.body.decision === "approve" && reading < HASTY_SECONDS * 1000;
  const streak = isHasty ? [...hasty, event.index].slice(0, HASTY_APPROVALS) : [];
  paces[event.actor] = { signed: event.time, hasty: streak };
  if (streak[HASTY_APPROVALS - 1] !== event.index) return [];
  const detail = `They approved ${HASTY_APPROVALS} requests in a row, each in under ${HASTY_SECONDS} seconds.`;
  const about = { system: opened.body.system, principal: event.actor, events: streak, detail };
  return [makeFinding(event.index, { rule: "rubber-stamping", severity: "warning", ...about })];
}

/** Whoever makes an invite sees its link, so the two accounts may be one person. */
export function invitedByCoSigner({ event, family }: Seen, governance: Governance): Finding[] {
  if (event.type !== "request.signed" || event.body.decision !== "approve") return [];
  const request = family?.requests.get(event.body.request);
  const approvals = request?.signatures.filter(({ body }) => body.decision === "approve") ?? [];
  if (!request || approvals.length < 2) return [];
  return [...governance.invites.values()].flatMap(({ created, accepted }) => {
    const host = approvals.find(({ actor }) => actor === created.actor);
    const guest = approvals.find(({ actor }) => actor === accepted?.actor);
    if (!host || !guest || host === guest) return [];
    const { system } = request.opened.body;
    return makeFinding(`${system} ${host.actor} ${guest.actor}`, {
      rule: "invited-by-co-signer",
      severity: "warning",
      system,
      principal: guest.actor,
      events: [created.index, request.opened.index, host.index, guest.index],
      detail:
        "Two approvers signed one request, and one of them made the other's invite. Check that they are two people.",
    });
  });
}
