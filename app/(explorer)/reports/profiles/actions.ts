"use server";

import { PROFILE_TEXTS } from "../../../../flow/events/compliance.ts";
import { parseMonths, parseRiskClass, setProfile } from "../../../../gate-worker/compliance/index.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { attempt, readField } from "../../../attempt.ts";
import { requireViewer } from "../../../viewer.ts";

export async function saveProfile(data: FormData) {
  const viewer = await requireViewer("compliance");
  return attempt(async () => {
    const saved = await setProfile(liveServices(), viewer.person, readField(data, "system"), {
      ...Object.fromEntries(PROFILE_TEXTS.map((name) => [name, readField(data, name)])),
      riskClass: parseRiskClass(readField(data, "riskClass")),
      retentionMonths: parseMonths(readField(data, "retentionMonths")),
    });
    return { done: `Saved as event ${saved.index}.` };
  });
}
