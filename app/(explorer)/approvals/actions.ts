"use server";

import { redirect } from "next/navigation";
import type { SignResult } from "../../../components/approvals/sign-form.tsx";
import { isRefusal } from "../../../flow/refusal.ts";
import { waitingFor } from "../../../gate-worker/approvals/queue.ts";
import { type Submission, submitSignature } from "../../../gate-worker/approvals/sign.ts";
import { revealRequest } from "../../../gate-worker/approvals/view/reveal.ts";
import { liveServices } from "../../../gate-worker/core/services.ts";
import { attempt, textOf } from "../../attempt.ts";
import { requireViewer } from "../../viewer.ts";
import { indexOf } from "./parameters.ts";

/** Records the signature, and says where the queue goes on. */
export async function signAction(submission: Submission): Promise<SignResult> {
  const { person } = await requireViewer();
  const services = liveServices();
  try {
    const signature = await submitSignature(services, person, submission);
    const [next] = await waitingFor(services, person, 1);
    return { next: `/approvals${next ? `/${next.request.opened.index}` : ""}?signed=${signature.index}` };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { refusal: error.message };
  }
}

export async function revealAction(data: FormData) {
  const { person } = await requireViewer();
  const id = indexOf(textOf(data, "request")) ?? 0;
  return attempt(async () => {
    const revealed = await revealRequest(liveServices(), person, id, textOf(data, "why"));
    redirect(`/approvals/${id}?revealed=${revealed}`);
  });
}
