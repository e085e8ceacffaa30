import type { ChangeRow } from "../../gate-worker/change/index.ts";
import { Link } from "../ui/link.tsx";
import { PrincipalLink } from "../ui/principal-link.tsx";
import { Table, Td, Th } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { DirectionBadge, StatusBadge } from "./badges.tsx";

const HEAD = ["Change", "Status", "Effect", "System", "Proposed by", "When"].map((title) => (
  <Th key={title}>{title}</Th>
));

export function ChangeTable({ label, rows }: { label: string; rows: readonly ChangeRow[] }) {
  return (
    <Table label={label} head={HEAD}>
      {rows.map(({ id, summary, restores, status, direction, system, proposer, time }) => (
        <tr key={id}>
          <Td className="min-w-56">
            <Link href={`/changes/${id}`} className="link">
              {restores !== undefined && `Roll back to version ${restores}: `}
              <Untrusted>{summary || `Change ${id}`}</Untrusted>
            </Link>
          </Td>
          <Td>
            <StatusBadge status={status} />
          </Td>
          <Td>
            <DirectionBadge direction={direction} />
          </Td>
          <Td>{system}</Td>
          <Td>
            <PrincipalLink {...proposer} />
          </Td>
          <Td>
            <Time value={time} />
          </Td>
        </tr>
      ))}
    </Table>
  );
}
