"use server";

import { MODES, type Mode } from "../../../../flow/events/scalars.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { maySee, setMode } from "../../../../gate-worker/governance/index.ts";
import { attempt, readField } from "../../../attempt.ts";
import { requireViewer } from "../../../viewer.ts";
import { requireChoice } from "../form.ts";

const FROM_NOW: Record<Mode, string> = {
  stopped: "Its next call is blocked.",
  enforce: "Its next call is decided by its policy.",
  observe: "Its next call goes ahead, whatever the verdict.",
};

export async function setModeAction(data: FormData) {
  const operator = await requireViewer("operator");
  return attempt(async () => {
    const mode = requireChoice(data, "mode", MODES);
    const change = { system: readField(data, "system"), mode, reason: readField(data, "reason") };
    // "Observe only" on a page that was opened before a colleague's stop must not resume the system.
    const current = liveServices().gate.governance.systems.get(change.system)?.mode;
    if (mode !== "stopped" && current !== readField(data, "from") && maySee(operator, ["operator"], change.system)) {
      return { refusal: "Its mode has changed since you opened this page. Check it, and choose again." };
    }
    const { index } = await setMode(liveServices(), operator.person, change);
    return { done: `Recorded as event ${index}. ${FROM_NOW[mode]}` };
  });
}
