"use server";

import { Refusal } from "../../../../flow/refusal.ts";
import { liveServices } from "../../../../gate-worker/core/index.ts";
import { createKey, revokeKey } from "../../../../gate-worker/governance/index.ts";
import { attempt, readField } from "../../../attempt.ts";
import { requireAdmin } from "../admin.ts";
import { readNameList } from "../form.ts";

export async function createKeyAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(async () => {
    const rights = readNameList(data, "right");
    if (rights.length === 0) throw new Refusal("invalid", "Choose at least one right.");
    const { secret } = await createKey(liveServices(), admin.person, { name: readField(data, "name"), rights });
    return { done: "Copy the key now. It is not shown again.", secret };
  });
}

export async function revokeKeyAction(data: FormData) {
  const admin = await requireAdmin();
  return attempt(async () => void (await revokeKey(liveServices(), admin.person, readField(data, "key"))));
}
