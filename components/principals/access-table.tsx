import type { AccessRow } from "../../gate-worker/audit/index.ts";
import { EventLink } from "../ui/event-link.tsx";
import { Table, Td, Th } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { Name } from "./names.tsx";

const KINDS: Record<AccessRow["kind"], string> = {
  role: "Role",
  group: "Approver group",
  key: "API key",
  "signing-key": "Signing key",
};

function Day({ at: { index, time } }: { at: { index: number; time: string } }) {
  return (
    <EventLink index={index}>
      <Time value={time} precision="day" />
    </EventLink>
  );
}

function Ends({ row: { revoked, expires } }: { row: AccessRow }) {
  if (revoked)
    return (
      <>
        Revoked <Day at={revoked} /> by <Name of={revoked.by} />
      </>
    );
  return expires ? (
    <>
      Until <Time value={expires} precision="day" />
    </>
  ) : (
    <span className="text-muted">No end</span>
  );
}

const byHolder = (one: AccessRow, other: AccessRow) =>
  one.holder.name.localeCompare(other.holder.name) || one.index - other.index;

const HEADERS = ["Holder", "Access", "Systems", "Clearance", "Granted by", "Granted", "Last used", "Ends"];

export function AccessTable({ rows }: { rows: readonly AccessRow[] }) {
  return (
    <Table label="Access" head={HEADERS.map((header) => <Th key={header}>{header}</Th>)}>
      {rows.toSorted(byHolder).map((row) => (
        <tr key={row.index} className="whitespace-nowrap">
          <Td>
            <Name of={row.holder} />
          </Td>
          <Td className="min-w-52 whitespace-normal">
            <span className="text-muted">{KINDS[row.kind]}</span> <span className="font-medium">{row.what}</span>
          </Td>
          <Td className="whitespace-normal">{row.systems === "all" ? "all" : row.systems.join(", ")}</Td>
          <Td>{row.clearance}</Td>
          <Td>
            <Name of={row.grantedBy} />
          </Td>
          <Td>
            <Day at={{ index: row.index, time: row.granted }} />
          </Td>
          <Td>{row.lastUsed ? <Day at={row.lastUsed} /> : <span className="text-muted">Not on record</span>}</Td>
          <Td className="min-w-40 whitespace-normal">
            <Ends row={row} />
          </Td>
        </tr>
      ))}
    </Table>
  );
}
