"use server";

import { liveServices } from "../../../../gate-worker/core/index.ts";
import { PEOPLE_SWITCHES, setSwitch } from "../../../../gate-worker/governance/index.ts";
import { attempt } from "../../../attempt.ts";
import { requireAdmin } from "../admin.ts";
import { requireChoice } from "../form.ts";

export async function setSwitchAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(async () => {
    const isOn = requireChoice(data, "position", ["on", "off"]) === "on";
    await setSwitch(liveServices(), admin.person, requireChoice(data, "switch", PEOPLE_SWITCHES), isOn);
    return {};
  });
}
