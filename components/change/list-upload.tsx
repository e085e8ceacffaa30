"use client";

import { useRouter } from "next/navigation";
import { LIMITS } from "../../flow/limits.ts";
import { ActionForm, type ActionResult, SubmitButton } from "../ui/action-form.tsx";
import { TextField } from "../ui/field.tsx";

/** Sends a file as it is. The server reads it, and proposes the rows that differ. */
export function ListUpload({ url }: { url: string }) {
  const router = useRouter();
  async function upload(data: FormData): Promise<ActionResult> {
    const file = data.get("file") as File;
    if (file.size > LIMITS.listBytes) return { refusal: "The file is larger than the limit listBytes, 64 MiB." };
    const query = new URLSearchParams({ summary: String(data.get("summary")) });
    const response = await fetch(`${url}?${query}`, { method: "POST", body: file });
    const { proposal, refusal } = await response.json();
    if (refusal !== undefined) return { refusal };
    router.push(`/changes/${proposal}`);
    return { done: `Proposed as change ${proposal}.` };
  }
  return (
    <ActionForm action={upload} className="flex max-w-xl flex-col gap-3">
      <label className="flex flex-col gap-1 font-medium text-[13px]">
        The whole list, as an Excel workbook, CSV or text
        <input
          type="file"
          name="file"
          accept=".xlsx,.csv,.txt,.tsv"
          required
          className="max-w-full font-normal file:mr-3 file:h-8 file:rounded-md file:border file:border-line-strong file:bg-surface file:px-3 file:font-medium file:text-ink"
        />
      </label>
      <TextField label="What it is for" name="summary" required maxLength={500} />
      <SubmitButton>Propose these rows</SubmitButton>
    </ActionForm>
  );
}
