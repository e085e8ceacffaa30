"use server";

import { placeHold, releaseHold } from "../../../../gate-worker/compliance/index.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { attempt, readField } from "../../../attempt.ts";
import { requireWholeNumber } from "../../../parameters.ts";
import { requireViewer } from "../../../viewer.ts";
import { periodIn } from "../period.ts";

export async function place(data: FormData) {
  const viewer = await requireViewer("compliance");
  return attempt(async () => {
    const request = {
      system: readField(data, "system"),
      run: readField(data, "run"),
      reason: readField(data, "reason"),
    };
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
      requireWholeNumber(readField(data, "hold"), "A hold"),
      readField(data, "reason"),
    );
    return undefined;
  });
}
