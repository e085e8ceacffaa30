"use server";

import { removeEndpoint, sendTestNotice, setEndpoint } from "../../../../gate-worker/approvals/index.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { attempt, readField } from "../../../attempt.ts";
import { requireAdmin } from "../admin.ts";

export async function setWebhookAction(data: FormData) {
  const { person } = await requireAdmin();
  return attempt(async () => {
    const format = readField(data, "format");
    const secret = await setEndpoint(liveServices(), person, { url: readField(data, "url"), format });
    if (format === "slack") return { done: "Saved." };
    return { done: "Saved. Give this secret to the receiver, to check signatures with. It is shown only now.", secret };
  });
}

export async function testWebhookAction() {
  const { person } = await requireAdmin();
  return attempt(async () => {
    await sendTestNotice(liveServices(), person);
    return { done: "The test was delivered." };
  });
}

export async function removeWebhookAction() {
  const { person } = await requireAdmin();
  return attempt(async () => {
    await removeEndpoint(liveServices(), person);
    return {};
  });
}
