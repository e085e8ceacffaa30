import { counted } from "../../flow/wording.ts";
import type { Delivery } from "../../gate-worker/approvals/index.ts";
import { Row, Rows } from "../settings/rows.tsx";
import { Badge } from "../ui/badge.tsx";
import { Link } from "../ui/link.tsx";
import { Empty } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";

const STATES = {
  waiting: { tone: "warning", name: "Trying", when: "Next try at" },
  delivered: { tone: "ok", name: "Delivered", when: "At" },
  failed: { tone: "danger", name: "Failed", when: "Given up at" },
  dropped: { tone: "neutral", name: "Not needed", when: "At" },
} as const;

export function Deliveries({ deliveries }: { deliveries: readonly Delivery[] }) {
  if (deliveries.length === 0) return <Empty title="Nothing has been sent yet" />;
  return (
    <Rows label="Latest messages">
      {deliveries.map(({ event, type, state, due, attempts, problem }) => (
        <Row
          key={`${event} ${type}`}
          title={
            <>
              <code>{type}</code> <Badge tone={STATES[state].tone}>{STATES[state].name}</Badge>
            </>
          }
          aside={
            <Link href={`/events/${event}`} className="link text-[13px]">
              Event {event}
            </Link>
          }
        >
          {problem} {STATES[state].when} <Time value={due} />
          {attempts > 1 && `, after ${counted(attempts, "try", "tries")}`}.
        </Row>
      ))}
    </Rows>
  );
}
