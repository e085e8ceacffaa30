"use server";

import { redirect } from "next/navigation";
import { revealChange } from "../../../gate-worker/change/reveal.ts";
import { type ChangeSubmission, signChange } from "../../../gate-worker/change/sign.ts";
import { liveServices } from "../../../gate-worker/core/services.ts";
import { attempt, textOf } from "../../attempt.ts";
import { wholeNumberOf } from "../../parameters.ts";
import { requireViewer } from "../../viewer.ts";

export async function signChangeAction(submission: ChangeSubmission) {
  const { person } = await requireViewer();
  return attempt(async () => {
    await signChange(liveServices(), person, submission);
    return { done: "Signed." };
  });
}

export async function revealChangeAction(data: FormData) {
  const { person } = await requireViewer();
  return attempt(async () => {
    const id = wholeNumberOf(textOf(data, "id"), "A change's number");
    redirect(`/changes/${id}?revealed=${await revealChange(liveServices(), person, id)}`);
  });
}
