import type { PEOPLE_EVENTS } from "../events/people.ts";
import { Refusal } from "../refusal.ts";
import { type Permits, requireRole } from "./authority.ts";

export const PEOPLE_PERMITS: Permits<keyof typeof PEOPLE_EVENTS> = {
  "invite.created": (governance, event) => requireRole(governance, event, ["admin"]),

  "person.joined"(governance, { body, time }) {
    const invite = governance.invites.get(body.invite);
    if (!invite || invite.accepted || time >= invite.created.body.expires) {
      throw new Refusal("forbidden", "This link has been used or has expired.");
    }
  },

  "grant.given": (governance, event) => requireRole(governance, event, ["admin"]),
  "grant.revoked": (governance, event) => requireRole(governance, event, ["admin"]),
  "signing-key.enrolled": (governance, event) => requireRole(governance, event, ["admin"]),
  "signing-key.revoked": (governance, event) => requireRole(governance, event, ["admin"]),
};
