"use server";

import { MODES, type Mode } from "../../../../flow/events/scalars.ts";
import { setMode } from "../../../../gate-worker/governance/systems.ts";
import { liveServices } from "../../../../gate-worker/core/services.ts";
import { maySee } from "../../../../gate-worker/governance/sign-in/viewer.ts";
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
    // "Observe only" on a page that was opened before a colleague's stop must not resume the system.
    const current = liveServices().gate.governance.systems.get(change.system)?.mode;
    if (mode !== "stopped" && current !== textOf(data, "from") && maySee(operator, ["operator"], change.system)) {
      return { refusal: "Its mode has changed since you opened this page. Check it, and choose again." };
    }
    const { index } = await setMode(liveServices(), operator.person, change);
    return { done: `Recorded as event ${index}. ${FROM_NOW[mode]}` };
  });
}
