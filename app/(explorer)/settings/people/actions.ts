"use server";

import { Refusal } from "../../../../flow/refusal.ts";
import { grant, revokeGrant } from "../../../../gate-worker/governance/people/grants.ts";
import { invite, revokeInvite } from "../../../../gate-worker/governance/people/invite.ts";
import { profilesOf } from "../../../../gate-worker/governance/people/profile.ts";
import { liveServices } from "../../../../gate-worker/core/services.ts";
import { attempt, textOf } from "../../../attempt.ts";
import { requireAdmin } from "../admin.ts";
import { indexOf, offerOf } from "../form.ts";

const SEND_IT = "Send them this link. It works once, and is not shown again.";

export async function inviteAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(async () => {
    const email = textOf(data, "email") || undefined;
    const services = liveServices();
    // The link would add to an account that whoever typed this address first may hold.
    if (email && services.gate.governance.people.has(services.pseudonyms.person(email))) {
      throw new Refusal("conflict", "Someone has joined with this address. Open them in the list above to grant more.");
    }
    const { link } = await invite(services, admin.person, { ...offerOf(data), email });
    return { done: SEND_IT, secret: link };
  });
}

export async function signInLinkAction(data: FormData) {
  const admin = await requireAdmin();
  const person = textOf(data, "person");
  return attempt(async () => {
    const profile = (await profilesOf(liveServices(), [person])).get(person);
    if (!profile) throw new Refusal("not-found", "Their address is not known. Invite them by it.");
    return { done: SEND_IT, secret: (await invite(liveServices(), admin.person, { email: profile.email })).link };
  });
}

export async function revokeInviteAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(async () => void (await revokeInvite(liveServices(), admin.person, indexOf(data, "invite"))));
}

export async function grantAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(async () => {
    await grant(liveServices(), admin.person, textOf(data, "person"), offerOf(data));
    return { done: "Granted. It holds from their next request." };
  });
}

export async function revokeGrantAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(async () => void (await revokeGrant(liveServices(), admin.person, indexOf(data, "grant"))));
}
