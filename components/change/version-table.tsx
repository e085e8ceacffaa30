import type { VersionRow } from "../../gate-worker/change/index.ts";
import { Badge } from "../ui/badge.tsx";
import { Link } from "../ui/link.tsx";
import { PrincipalLink } from "../ui/principal-link.tsx";
import { Table, Td, Th } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";

const HEAD = ["Version", "Since", "Put in force by", "How", "Policy"].map((title) => <Th key={title}>{title}</Th>);

/** Versions of one system's tree, or the one in force of each system. */
export function VersionTable({
  label,
  rows,
  bySystem,
}: {
  label: string;
  rows: readonly VersionRow[];
  bySystem?: boolean;
}) {
  return (
    <Table label={label} head={HEAD}>
      {rows.map(({ system, version, time, isInForce, appliers, proposal, restores, fed, policy }) => (
        <tr key={version}>
          <Td className="whitespace-nowrap">
            <Link href={isInForce ? `/policies/${system}` : `/policies/${system}?version=${version}`} className="link">
              {bySystem ? `${system}, version ${version}` : `Version ${version}`}
            </Link>{" "}
            {isInForce && !bySystem && <Badge tone="ok">In force</Badge>}
          </Td>
          <Td>
            <Time value={time} />
          </Td>
          <Td>
            <span className="flex flex-wrap gap-x-3">
              {appliers.map((applier) => (
                <PrincipalLink key={applier.id} {...applier} />
              ))}
            </span>
          </Td>
          <Td className="whitespace-nowrap">
            {proposal === undefined ? (
              <Badge tone={fed ? "neutral" : "warning"}>{fed ? `Feed of ${fed}` : "Loaded unsigned"}</Badge>
            ) : (
              <Link href={`/changes/${proposal}`} className="link">
                {restores === undefined ? `Change ${proposal}` : `Rollback to ${restores}`}
              </Link>
            )}
          </Td>
          <Td className="font-mono text-xs">{policy.slice(0, 12)}</Td>
        </tr>
      ))}
    </Table>
  );
}
