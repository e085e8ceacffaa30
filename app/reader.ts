import { ROLES } from "../flow/events/people.ts";
import { type Reader, readerOf } from "../gate-worker/queries/reader.ts";
import { liveServices, type Services } from "../gate-worker/services.ts";
import type { Viewer } from "../gate-worker/sign-in/viewer.ts";
import { viewerTimeZone } from "./preferences.ts";
import { requireViewer } from "./viewer.ts";

export interface Reading {
  readonly services: Services;
  readonly viewer: Viewer;
  readonly reader: Reader;
  readonly timeZone: string;
}

/** The first line of whatever reads the ledger. Any role may, within its systems and its clearance. */
export async function requireReader(): Promise<Reading> {
  const viewer = await requireViewer(...ROLES);
  const services = liveServices();
  return { services, viewer, reader: readerOf(services, viewer.person), timeZone: await viewerTimeZone() };
}
