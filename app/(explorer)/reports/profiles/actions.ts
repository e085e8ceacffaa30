"use server";

import { PROFILE_TEXTS } from "../../../../flow/events/compliance.ts";
import { parseMonths, parseRiskClass, setProfile } from "../../../../gate-worker/compliance/profile.ts";
import { liveServices } from "../../../../gate-worker/core/services.ts";
import { attempt, textOf } from "../../../attempt.ts";
import { requireViewer } from "../../../viewer.ts";

export async function saveProfile(data: FormData) {
  const viewer = await requireViewer("compliance");
  return attempt(async () => {
    const saved = await setProfile(liveServices(), viewer.person, textOf(data, "system"), {
      ...Object.fromEntries(PROFILE_TEXTS.map((name) => [name, textOf(data, name)])),
      riskClass: parseRiskClass(textOf(data, "riskClass")),
      retentionMonths: parseMonths(textOf(data, "retentionMonths")),
    });
    return { done: `Saved as event ${saved.index}.` };
  });
}
