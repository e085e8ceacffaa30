import { forbidden, notFound } from "next/navigation";
import { isRefusal } from "../../../flow/refusal.ts";

/** For a page's `catch`: a refusal becomes the page that says so. */
export function refused(error: unknown): never {
  if (isRefusal(error) && error.code === "not-found") notFound();
  if (isRefusal(error) && error.code === "forbidden") forbidden();
  throw error;
}
