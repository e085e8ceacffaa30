"use server";

import { redirect } from "next/navigation";
import { parseContent } from "../../../flow/content/parse.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { proposeEdit, proposeRollback, setConsoleClosed } from "../../../gate-worker/change/index.ts";
import { attempt, readField } from "../../attempt.ts";
import { requireWholeNumber } from "../../parameters.ts";
import { requireReader } from "../../reader.ts";

const proposalIn = (data: FormData) => ({
  system: readField(data, "system"),
  base: requireWholeNumber(readField(data, "base"), "The version"),
  summary: readField(data, "summary"),
});

export async function proposeEditAction(data: FormData) {
  const { services, viewer } = await requireReader();
  return attempt(async () => {
    const text = parseContent("json", readField(data, "text"));
    if (typeof text !== "string") throw new Refusal("invalid", "The file's text is missing.");
    const edit = {
      ...proposalIn(data),
      path: readField(data, "path"),
      text,
      evidence: data.getAll("evidence").join(" "),
    };
    redirect(`/changes/${(await proposeEdit(services, viewer.person, edit)).index}`);
  });
}

export async function proposeRollbackAction(data: FormData) {
  const { services, viewer } = await requireReader();
  return attempt(async () => {
    const rollback = { ...proposalIn(data), restores: requireWholeNumber(readField(data, "restores"), "The version") };
    redirect(`/changes/${(await proposeRollback(services, viewer.person, rollback)).index}`);
  });
}

export async function setConsoleAction(closed: boolean, signature: unknown) {
  const { services, viewer } = await requireReader(["admin"]);
  return attempt(async () => {
    const { index } = await setConsoleClosed(services, viewer.person, closed === true, signature);
    return { done: `Recorded as event ${index}.` };
  });
}
