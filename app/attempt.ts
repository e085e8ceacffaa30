import { refresh } from "next/cache";
import type { ActionResult } from "../components/ui/action-form.tsx";
import { isRefusal } from "../flow/refusal.ts";

/** The body of a server action. Next hides the message of what an action throws, so a refusal is returned instead. */
export async function attempt(work: () => Promise<ActionResult | undefined>): Promise<ActionResult> {
  try {
    const result = await work();
    refresh();
    return result ?? {};
  } catch (error) {
    if (isRefusal(error)) return { refusal: error.message };
    throw error;
  }
}

/** A form's field as trimmed text, empty if it is missing. */
export function readField(data: FormData, name: string): string {
  const value = data.get(name);
  return typeof value === "string" ? value.trim() : "";
}
