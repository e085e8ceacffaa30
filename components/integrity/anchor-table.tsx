import { formatCount } from "../../flow/wording.ts";
import type { AnchorHealth } from "../../gate-worker/integrity/index.ts";
import { describeDuration } from "../../ledger/format/duration.ts";
import { Badge } from "../ui/badge.tsx";
import { Link } from "../ui/link.tsx";
import { Table, Td, Th } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

const KINDS = { witness: "Witness", rfc3161: "Timestamp authority", sigstore: "Sigstore" };

const STATES = {
  healthy: <Badge tone="ok">Healthy</Badge>,
  waiting: <Badge>Waiting</Badge>,
  failing: <Badge tone="warning">Retrying</Badge>,
  overdue: <Badge tone="danger">Overdue</Badge>,
  refusing: <Badge tone="danger">Refuses</Badge>,
};

export function AnchorTable({ anchors }: { anchors: readonly AnchorHealth[] }) {
  return (
    <Table
      label="Anchors"
      head={
        <>
          <Th>Anchor</Th>
          <Th>Health</Th>
          <Th>Last answer</Th>
          <Th numeric>Events covered</Th>
          <Th>Schedule</Th>
        </>
      }
    >
      {anchors.map(({ name, kind, state, addresses, everySeconds, deadlineSeconds, last, failure }) => (
        <tr key={name}>
          <Td>
            <span className="whitespace-nowrap font-medium">{name}</span>
            <span className="block text-muted">
              {[KINDS[kind], ...addresses.map((url) => new URL(url).host)].join(" · ")}
            </span>
          </Td>
          <Td>
            {STATES[state]}
            {failure && (
              <span className="mt-1 block min-w-48 max-w-sm text-muted">
                Since <Time value={failure.since} />: <Untrusted>{failure.detail}</Untrusted>
              </span>
            )}
          </Td>
          <Td>
            {last ? (
              <Link href={`/events/${last.event}`} className="link">
                <Time value={last.time} />
              </Link>
            ) : (
              "None yet"
            )}
          </Td>
          <Td numeric>{formatCount(last?.size ?? 0)}</Td>
          <Td className="whitespace-nowrap">
            {everySeconds === null ? "By carrying files" : `Every ${describeDuration(everySeconds)}`}
            <span className="block text-muted">Overdue after {describeDuration(deadlineSeconds)}</span>
          </Td>
        </tr>
      ))}
    </Table>
  );
}
