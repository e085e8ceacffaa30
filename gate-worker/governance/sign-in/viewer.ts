import type { Access, Role } from "../../../flow/events/people.ts";
import { listAccess } from "../../../flow/governance/people.ts";
import { CONFIDENTIALITIES, type Confidentiality } from "../../../flow/label.ts";
import type { Services } from "../../core/index.ts";
import { currentTime } from "../../core/index.ts";
import { absentName, readProfiles } from "../people/profile.ts";

/** A person who is signed in, with what the ledger grants them at this moment. */
export interface Viewer {
  readonly person: string;
  readonly name: string;
  readonly access: readonly Access[];
}

type Holder = Pick<Viewer, "access">;

export async function loadViewer(services: Services, person: string): Promise<Viewer> {
  const name = (await readProfiles(services, [person])).get(person)?.name ?? absentName(services, person);
  return { person, name, access: listAccess(services.gate.governance, person, currentTime(services)) };
}

const asRoles = ({ access }: Holder, roles: readonly Role[]) =>
  access.filter(({ to }) => "role" in to && roles.includes(to.role));

/** What belongs to no system is reached only by a grant on all of them. */
const reaches = ({ systems }: Access, system: string | null | undefined) =>
  systems === "all" || (typeof system === "string" && systems.includes(system));

/** On any system at all. Enough to open a page, which must then keep to the systems that the grants reach. */
export const holdsRole = (viewer: Holder, roles: readonly Role[]): boolean => asRoles(viewer, roles).length > 0;

/** Without a system, it asks about the deployment as a whole. */
export const maySee = (viewer: Holder, roles: readonly Role[], system?: string | null): boolean =>
  asRoles(viewer, roles).some((access) => reaches(access, system));

/** The approver groups that the viewer is in, for one system or for any. */
export function listGroups({ access }: Holder, system?: string): string[] {
  const held = access.filter((one) => system === undefined || reaches(one, system));
  return [...new Set(held.flatMap(({ to }) => ("group" in to ? [to.group] : [])))].sort();
}

/** The highest among the grants that reach the system: those of these roles, or else of any role or group. */
export function viewerClearance(viewer: Holder, system?: string | null, roles?: readonly Role[]): Confidentiality {
  const held = (roles ? asRoles(viewer, roles) : viewer.access).filter((access) => reaches(access, system));
  return CONFIDENTIALITIES.findLast((level) => held.some(({ clearance }) => clearance === level)) ?? "public";
}
