"use server";

import type { ActionResult } from "../../../../components/ui/action-form.tsx";
import { revealContent } from "../../../../gate-worker/audit/api/reveal.ts";
import { addNote } from "../../../../gate-worker/audit/note.ts";
import { attempt, textOf } from "../../../attempt.ts";
import { AUDITING_ROLES, requireReader } from "../../../reader.ts";

export async function note(index: number, data: FormData): Promise<ActionResult> {
  const { services, reader } = await requireReader(AUDITING_ROLES);
  return attempt(async () => {
    await addNote(services, reader, index, textOf(data, "note"));
    return {};
  });
}

export async function reveal(index: number, data: FormData): Promise<ActionResult> {
  const { services, reader } = await requireReader(AUDITING_ROLES);
  return attempt(async () => {
    const items = await revealContent(services, reader, index, textOf(data, "reason") || undefined);
    return { refusal: undefined, items };
  });
}
