"use server";

import { PEOPLE_SWITCHES, setSwitch } from "../../../../gate-worker/governance/people/switches.ts";
import { liveServices } from "../../../../gate-worker/core/services.ts";
import { attempt } from "../../../attempt.ts";
import { requireAdmin } from "../admin.ts";
import { choiceOf } from "../form.ts";

export async function setSwitchAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(async () => {
    const isOn = choiceOf(data, "position", ["on", "off"]) === "on";
    await setSwitch(liveServices(), admin.person, choiceOf(data, "switch", PEOPLE_SWITCHES), isOn);
    return {};
  });
}
