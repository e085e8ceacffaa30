import type { Event } from "../../flow/events/event.ts";
import { Link } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";

const VERBS = { approve: "approved", reject: "rejected", revoke: "revoked" };

const CONSEQUENCES = {
  open: "It needs more signatures before the agent can go on.",
  approved: "The agent can now make the call, once.",
  rejected: "The call stays blocked.",
  revoked: "The call stays blocked.",
};

export function Receipt({ signature, isNextShown }: { signature: Event<"request.signed">; isNextShown?: boolean }) {
  const { request, decision, status } = signature.body;
  return (
    <Notice tone="ok">
      You {VERBS[decision]} <Link href={`/approvals/${request}`}>request {request}</Link>. {CONSEQUENCES[status]}
      {isNextShown && <strong className="font-semibold"> Below is the next one.</strong>}
    </Notice>
  );
}
