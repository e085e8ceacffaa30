import { hash, randomBytes } from "node:crypto";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { hasRole } from "../../flow/governance/people.ts";
import type { Services } from "../services.ts";

const DAY_MS = 86_400_000;

/** While nobody is an admin, a one-time link to become one. */
export function firstAdminLink({ gate, publicUrl }: Services): Promise<string | undefined> {
  const secret = randomBytes(32).toString("base64url");
  return gate.record((recorder) => {
    const { governance, time } = recorder;
    if ([...governance.people.keys()].some((person) => hasRole(governance, person, "admin", time))) return undefined;
    recorder.append("invite.created", CONSOLE, {
      secret: hash("sha256", secret),
      grants: [{ to: { role: "admin" }, systems: "all", clearance: "internal", expires: null }],
      expires: new Date(Date.parse(time) + DAY_MS).toISOString(),
    });
    return `${publicUrl}/invite/${secret}`;
  });
}
