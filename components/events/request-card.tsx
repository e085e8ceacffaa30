import { listed } from "../../flow/wording.ts";
import type { RequestRow, SignatureRow } from "../../gate-worker/audit/index.ts";
import { describeDuration } from "../../ledger/format/duration.ts";
import { Name } from "../principals/names.tsx";
import { Card } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { Link } from "../ui/link.tsx";
import { Time } from "../ui/time.tsx";
import { BrowserKeyBadge } from "../ui/verdict-badge.tsx";

export const DECISIONS: Record<SignatureRow["decision"], string> = {
  approve: "approved",
  reject: "rejected",
  revoke: "revoked",
};

export const timeToDecide = (request: RequestRow, signature: SignatureRow): string =>
  describeDuration((Date.parse(signature.time) - Date.parse(request.time)) / 1000);

export function RequestCard({ request }: { request: RequestRow }) {
  const quorums = listed(request.terms.map(({ quorum, group }) => `${quorum} of ${group}`));
  return (
    <Card
      title="Signatures"
      description={`The request asks for ${quorums}. Its status is ${request.status}.`}
      actions={<Link href={`/approvals/${request.index}`}>Request {request.index}</Link>}
    >
      <ul className="flex flex-col gap-1.5">
        {request.signatures.length === 0 && <li className="text-muted">Nobody has signed it.</li>}
        {request.signatures.map((signature) => (
          <li key={signature.index}>
            <Name of={signature.signer} />{" "}
            <EventLink index={signature.index}>{DECISIONS[signature.decision]}</EventLink> it after{" "}
            {timeToDecide(request, signature)}, at <Time value={signature.time} />.{" "}
            {signature.browserKey && <BrowserKeyBadge />}
          </li>
        ))}
        {request.usedBy !== null && (
          <li>
            It was used by <EventLink index={request.usedBy}>call {request.usedBy}</EventLink>.
          </li>
        )}
      </ul>
    </Card>
  );
}
