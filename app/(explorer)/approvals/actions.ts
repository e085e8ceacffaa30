"use server";

import { redirect } from "next/navigation";
import type { SignResult } from "../../../components/approvals/sign-form.tsx";
import { isRefusal } from "../../../flow/refusal.ts";
import { revealRequest, type Submission, submitSignature, waitingFor } from "../../../gate-worker/approvals/index.ts";
import { liveServices } from "../../../gate-worker/core/index.ts";
import { attempt, readField } from "../../attempt.ts";
import { requireViewer } from "../../viewer.ts";
import { parseRequestId } from "./parameters.ts";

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
  const id = parseRequestId(readField(data, "request")) ?? 0;
  return attempt(async () => {
    const revealed = await revealRequest(liveServices(), person, id, readField(data, "why"));
    redirect(`/approvals/${id}?revealed=${revealed}`);
  });
}
