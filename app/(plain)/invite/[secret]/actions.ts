"use server";

import { parseSetCookie } from "cookie";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { acceptInvite, inviteBySecret, loadLogins } from "../../../../gate-worker/governance/index.ts";
import { attempt, readField } from "../../../attempt.ts";
import { currentViewer } from "../../../viewer.ts";

/** The one action that asks for no login: the link's secret stands in for it. */
export async function acceptInviteAction(data: FormData) {
  const services = liveServices();
  const secret = readField(data, "secret");
  return attempt(async () => {
    const taker = {
      name: readField(data, "name"),
      email: readField(data, "email"),
      signedInAs: (await currentViewer())?.person,
    };
    const person = await acceptInvite(services, secret, taker);
    const lostKeys = inviteBySecret(services.gate.governance, secret)?.created.body.purpose === "lost-keys";
    for (const header of await (await loadLogins(services)).start(person, lostKeys ? "lost-keys" : "invite")) {
      const { name, value = "", ...attributes } = parseSetCookie(header);
      (await cookies()).set(name, value, attributes);
    }
    redirect(lostKeys ? "/settings" : "/");
  });
}
