import { counted, formatCount } from "../../flow/wording.ts";
import type { FindingRow, PrincipalRow } from "../../gate-worker/audit/index.ts";
import { listHref } from "../list/list.ts";
import { Badge } from "../ui/badge.tsx";
import { Flag } from "../ui/icons.tsx";
import { Link } from "../ui/link.tsx";
import { PrincipalLink } from "../ui/principal-link.tsx";
import { Table, Td, Th } from "../ui/table.tsx";
import { formatApprovalRate, formatMedianTime } from "./deciding.ts";

interface SignerTableProps {
  rows: readonly PrincipalRow[];
  /** The newest finding of rubber-stamping, by signer. */
  findings: ReadonlyMap<string, FindingRow>;
  period: string;
}

export function SignerTable({ rows, findings, period }: SignerTableProps) {
  const head = (
    <>
      <Th>Signer</Th>
      <Th numeric>Median time to decide</Th>
      <Th numeric>Approval rate</Th>
      <Th numeric>Approved</Th>
      <Th numeric>Rejected</Th>
      <Th>What they signed</Th>
      <Th>Finding</Th>
    </>
  );
  return (
    <Table label="Signers" head={head}>
      {rows.map((row) => {
        const finding = findings.get(row.id);
        return (
          <tr key={row.id}>
            <Td className="whitespace-nowrap">
              <PrincipalLink id={row.id} name={row.name} query={period} />
            </Td>
            <Td numeric className="font-semibold">
              {formatMedianTime(row)}
            </Td>
            <Td numeric>
              <span className="mr-2 inline-block h-1.5 w-20 rounded-full bg-sunken align-middle max-md:hidden">
                <span
                  className="block h-full rounded-full bg-chart"
                  style={{ width: `${100 * (row.approvalRate ?? 0)}%` }}
                />
              </span>
              <span className="inline-block w-9">{formatApprovalRate(row)}</span>
            </Td>
            <Td numeric>{formatCount(row.approved)}</Td>
            <Td numeric>{formatCount(row.rejected)}</Td>
            <Td className="whitespace-nowrap">
              <Link href={listHref(`/principals/${row.id}/signatures`, period)}>
                {counted(row.approved + row.rejected, "signature")}
              </Link>
            </Td>
            <Td>
              {finding && (
                <Link href={`/events/${finding.index}`} className="rounded">
                  <Badge tone="warning" icon={Flag}>
                    Rubber-stamping
                  </Badge>
                </Link>
              )}
            </Td>
          </tr>
        );
      })}
    </Table>
  );
}
