import type { Access, Role } from "../../flow/events/people.ts";
import { listed } from "../../flow/wording.ts";
import { Badge } from "../ui/badge.tsx";
import { Time } from "../ui/time.tsx";

export const ROLE_WORDS: Record<Role, { name: string; does: string }> = {
  auditor: { name: "Auditor", does: "Reveals content, exports evidence, makes reports" },
  compliance: { name: "Compliance", does: "As an auditor, and sets retention and erases" },
  operator: { name: "Operator", does: "Stops and resumes systems" },
  admin: { name: "Admin", does: "Manages people, keys and settings" },
};

export const accessName = ({ to }: Access): string =>
  "role" in to ? ROLE_WORDS[to.role].name : `Approver in ${to.group}`;

export function AccessTerms({ access: { systems, clearance, expires } }: { access: Access }) {
  return (
    <>
      On {systems === "all" ? "all systems" : listed(systems)}, with {clearance} clearance
      {expires && (
        <>
          , until <Time value={expires} precision="minute" withZone />
        </>
      )}
    </>
  );
}

export function AccessBadges({ access }: { access: readonly Access[] }) {
  const names = [...new Set(access.map(accessName))];
  return (
    <span className="flex flex-wrap gap-1">
      {names.map((name) => (
        <Badge key={name} tone="accent">
          {name}
        </Badge>
      ))}
      {names.length === 0 && <Badge>No access</Badge>}
    </span>
  );
}
