import { forbidden } from "next/navigation";
import { administers } from "../../../flow/governance/people.ts";
import type { SignedIn } from "../../../gate-worker/governance/index.ts";
import { requireViewer } from "../../viewer.ts";

/** An admin of all systems. */
export async function requireAdmin(): Promise<SignedIn> {
  const viewer = await requireViewer();
  if (!viewer.access.some(administers)) forbidden();
  return viewer;
}
