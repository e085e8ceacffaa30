import { ROLES, type Role } from "../flow/events/people.ts";
import { atOneMoment, createReader, type Reader } from "../gate-worker/audit/index.ts";
import { liveServices, type Services } from "../gate-worker/core/index.ts";
import type { SignedIn } from "../gate-worker/governance/index.ts";
import { viewerTimeZone } from "./preferences.ts";
import { requireViewer } from "./viewer.ts";

/** Who may reveal, export, annotate and acknowledge. */
export const AUDITING_ROLES: readonly Role[] = ["auditor", "compliance"];

export interface Reading {
  readonly services: Services;
  readonly viewer: SignedIn;
  readonly reader: Reader;
  readonly timeZone: string;
}

/** The first line of whatever reads the ledger. Any role may, within its systems and its clearance. */
export async function requireReader(roles: readonly Role[] = ROLES): Promise<Reading> {
  const viewer = await requireViewer(...roles);
  const services = liveServices();
  const reader = atOneMoment(createReader(services, viewer.person, roles));
  return { services, viewer, reader, timeZone: await viewerTimeZone() };
}
