"use server";

import { placeHold, releaseHold } from "../../../../gate-worker/compliance/holds.ts";
import { liveServices } from "../../../../gate-worker/core/services.ts";
import { attempt, textOf } from "../../../attempt.ts";
import { wholeNumberOf } from "../../../parameters.ts";
import { requireViewer } from "../../../viewer.ts";
import { periodIn } from "../period.ts";

export async function place(data: FormData) {
  const viewer = await requireViewer("compliance");
  return attempt(async () => {
    const request = { system: textOf(data, "system"), run: textOf(data, "run"), reason: textOf(data, "reason") };
    const placed = await placeHold(liveServices(), viewer.person, { ...request, ...periodIn(data) });
    return { done: `Hold ${placed.index} is in force.` };
  });
}

export async function release(data: FormData) {
  const viewer = await requireViewer("compliance");
  return attempt(async () => {
    await releaseHold(
      liveServices(),
      viewer.person,
      wholeNumberOf(textOf(data, "hold"), "A hold"),
      textOf(data, "reason"),
    );
    return undefined;
  });
}
