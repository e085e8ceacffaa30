"use server";

import { isRefusal, Refusal } from "../../../../flow/refusal.ts";
import { choices, downloadReconciliation, reconcile, type Upload } from "../../../../gate-worker/audit/index.ts";
import { orRefusal } from "../../../parameters.ts";
import { AUDITING_ROLES, requireReader } from "../../../reader.ts";

async function uploadOf(file: unknown, chosen: unknown, timeZone: string): Promise<Upload> {
  const parsed = choices.safeParse(chosen);
  if (!(file instanceof Blob)) throw new Refusal("invalid", "Choose a CSV file.");
  if (!parsed.success)
    throw new Refusal("invalid", `The choice of "${parsed.error.issues[0]?.path.join(".")}" is not valid.`);
  return { text: await file.text(), choices: parsed.data, timeZone };
}

export async function compareStatement(file: unknown, chosen: unknown) {
  const { services, reader, timeZone } = await requireReader();
  const answer = await orRefusal(async () => reconcile(services, reader, await uploadOf(file, chosen, timeZone)));
  return isRefusal(answer) ? { refusal: answer.message } : answer;
}

export async function downloadComparison(file: unknown, chosen: unknown) {
  const { services, reader, timeZone } = await requireReader(AUDITING_ROLES);
  const answer = await orRefusal(async () =>
    downloadReconciliation(services, reader, await uploadOf(file, chosen, timeZone)),
  );
  return isRefusal(answer) ? { refusal: answer.message } : answer;
}
