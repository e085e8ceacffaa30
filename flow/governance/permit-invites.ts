import { CONSOLE, principalKind } from "../events/scalars.ts";
import { Refusal } from "../refusal.ts";
import { type Permits, type Proposed, requireRole } from "./authority.ts";
import { administers, type Invite, listAccess, listAdminGrants } from "./people.ts";
import { requireGrantable, requirePerson, requireSomeoneElse } from "./permit-grants.ts";
import type { Governance } from "./state.ts";

/** Why nobody can accept an invite any more, if that is so. */
export function whyVoid(governance: Governance, invite: Invite, time: string): string | undefined {
  const { actor, body } = invite.created;
  if (invite.accepted) return "This link has been used.";
  if (invite.revoked) return "This link has been withdrawn.";
  if (time >= body.expires) return "This link has expired.";
  if (body.purpose === "first-admin" && listAdminGrants(governance, time).length > 0)
    return "There is an admin already.";
  if (actor === CONSOLE || listAccess(governance, actor, time).some(administers)) return undefined;
  return "Whoever made this link is no longer an admin.";
}

function openInvite(governance: Governance, index: number, time: string): Invite {
  const invite = governance.invites.get(index);
  if (!invite) throw new Refusal("not-found", "There is no such invite.");
  const reason = whyVoid(governance, invite, time);
  if (reason) throw new Refusal("conflict", reason);
  return invite;
}

/** The newest invite that is made out to a person and can still be accepted. */
export function openInviteFor(governance: Governance, person: string, time: string): Invite | undefined {
  return [...governance.invites.values()].findLast(
    (invite) => invite.created.body.person === person && !whyVoid(governance, invite, time),
  );
}

/** An address that is typed into an open invite is a mere claim. It opens nobody's account, present or promised. */
function requireUnclaimed(governance: Governance, { actor, body, time }: Proposed<"person.joined">): void {
  if (governance.people.has(actor)) {
    if (body.signedIn) return;
    throw new Refusal(
      "conflict",
      "Someone has joined with this address. If it is you, sign in, then open this link again.",
    );
  }
  if (openInviteFor(governance, actor, time)) {
    throw new Refusal("conflict", "Another invite is made out to this address. If it is yours, accept that one first.");
  }
}

export const INVITE_PERMITS: Permits<"invite.created" | "invite.revoked" | "person.joined"> = {
  "invite.created"(governance, event) {
    const { actor, body, time } = event;
    requireRole(governance, event, ["admin"]);
    if (body.purpose && actor !== CONSOLE) throw new Refusal("forbidden", "Only the console makes such a link.");
    if (body.purpose === "lost-keys") requirePerson(governance, body.person ?? "");
    if (body.expires <= time) throw new Refusal("invalid", "A link's expiry must be in the future.");
    requireSomeoneElse(governance, actor, body.person);
    for (const access of body.grants) requireGrantable(governance, access, time);
  },

  "invite.revoked"(governance, event) {
    requireRole(governance, event, ["admin"]);
    openInvite(governance, event.body.invite, event.time);
  },

  "person.joined"(governance, event) {
    const { actor, body, time } = event;
    const { created } = openInvite(governance, body.invite, time);
    if (principalKind(actor) !== "person") throw new Refusal("forbidden", "Only a person accepts an invite.");
    if (created.body.person !== undefined && created.body.person !== actor) {
      throw new Refusal("forbidden", "This link was made for someone else.");
    }
    if (created.body.person === undefined) requireUnclaimed(governance, event);
    requireSomeoneElse(governance, created.actor, actor);
  },
};
