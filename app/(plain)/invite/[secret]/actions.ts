"use server";

import { parseSetCookie } from "cookie";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { acceptInvite } from "../../../../gate-worker/governance/people/accept.ts";
import { inviteBySecret } from "../../../../gate-worker/governance/people/invite.ts";
import { liveServices } from "../../../../gate-worker/core/services.ts";
import { loginsOf } from "../../../../gate-worker/governance/sign-in/login.ts";
import { attempt, textOf } from "../../../attempt.ts";
import { currentViewer } from "../../../viewer.ts";

/** The one action that asks for no login: the link's secret stands in for it. */
export async function acceptInviteAction(data: FormData) {
  const services = liveServices();
  const secret = textOf(data, "secret");
  return attempt(async () => {
    const taker = {
      name: textOf(data, "name"),
      email: textOf(data, "email"),
      signedInAs: (await currentViewer())?.person,
    };
    const person = await acceptInvite(services, secret, taker);
    const lostKeys = inviteBySecret(services.gate.governance, secret)?.created.body.purpose === "lost-keys";
    for (const header of await (await loginsOf(services)).start(person, lostKeys ? "lost-keys" : "invite")) {
      const { name, value = "", ...attributes } = parseSetCookie(header);
      (await cookies()).set(name, value, attributes);
    }
    redirect(lostKeys ? "/settings" : "/");
  });
}
