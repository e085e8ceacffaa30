"use server";

import { Refusal } from "../../../../flow/refusal.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { grant, invite, readProfiles, revokeGrant, revokeInvite } from "../../../../gate-worker/governance/index.ts";
import { attempt, readField } from "../../../attempt.ts";
import { requireAdmin } from "../admin.ts";
import { parseOffer, requireIndexField } from "../form.ts";

const SEND_IT = "Send them this link. It works once, and is not shown again.";

export async function inviteAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(async () => {
    const email = readField(data, "email") || undefined;
    const services = liveServices();
    // The link would add to an account that whoever typed this address first may hold.
    if (email && services.gate.governance.people.has(services.pseudonyms.person(email))) {
      throw new Refusal("conflict", "Someone has joined with this address. Open them in the list above to grant more.");
    }
    const { link } = await invite(services, admin.person, { ...parseOffer(data), email });
    return { done: SEND_IT, secret: link };
  });
}

export async function signInLinkAction(data: FormData) {
  const admin = await requireAdmin();
  const person = readField(data, "person");
  return attempt(async () => {
    const profile = (await readProfiles(liveServices(), [person])).get(person);
    if (!profile) throw new Refusal("not-found", "Their address is not known. Invite them by it.");
    return { done: SEND_IT, secret: (await invite(liveServices(), admin.person, { email: profile.email })).link };
  });
}

export async function revokeInviteAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(
    async () => void (await revokeInvite(liveServices(), admin.person, requireIndexField(data, "invite"))),
  );
}

export async function grantAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(async () => {
    await grant(liveServices(), admin.person, readField(data, "person"), parseOffer(data));
    return { done: "Granted. It holds from their next request." };
  });
}

export async function revokeGrantAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(async () => void (await revokeGrant(liveServices(), admin.person, requireIndexField(data, "grant"))));
}
