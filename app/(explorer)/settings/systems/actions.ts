"use server";

import { MODES, type Mode } from "../../../../flow/events/scalars.ts";
import { setMode } from "../../../../gate-worker/governance/systems.ts";
import { liveServices } from "../../../../gate-worker/services.ts";
import { attempt, textOf } from "../../../attempt.ts";
import { requireViewer } from "../../../viewer.ts";
import { choiceOf } from "../form.ts";

const FROM_NOW: Record<Mode, string> = {
  stopped: "Its next call is blocked.",
  enforce: "Its next call is decided by its policy.",
  observe: "Its next call goes ahead, whatever the verdict.",
};

export async function setModeAction(data: FormData) {
  const operator = await requireViewer("operator");
  return attempt(async () => {
    const mode = choiceOf(data, "mode", MODES);
    const change = { system: textOf(data, "system"), mode, reason: textOf(data, "reason") };
    const { index } = await setMode(liveServices(), operator.person, change);
    return { done: `Recorded as event ${index}. ${FROM_NOW[mode]}` };
  });
}
