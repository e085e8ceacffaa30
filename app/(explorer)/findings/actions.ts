"use server";

import type { ActionResult } from "../../../components/ui/action-form.tsx";
import { acknowledgeFinding } from "../../../gate-worker/audit/acknowledge.ts";
import { attempt, textOf } from "../../attempt.ts";
import { wholeNumberOf } from "../../parameters.ts";
import { AUDITING_ROLES, requireReader } from "../../reader.ts";

export async function acknowledge(data: FormData): Promise<ActionResult> {
  const { services, reader } = await requireReader(AUDITING_ROLES);
  return attempt(async () => {
    await acknowledgeFinding(
      services,
      reader,
      wholeNumberOf(textOf(data, "event"), "A finding's index"),
      textOf(data, "note"),
    );
    return {};
  });
}
