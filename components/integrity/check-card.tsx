import { isCheckOverdue } from "../../evidence/report/text/checked.ts";
import { counted, formatCount } from "../../flow/wording.ts";
import type { CheckStatus } from "../../gate-worker/integrity/index.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Description, DescriptionList } from "../ui/description-list.tsx";
import { Link } from "../ui/link.tsx";
import { Time } from "../ui/time.tsx";

export function CheckCard({ status }: { status: CheckStatus }) {
  const { running, failed } = status;
  return (
    <Card
      title="Full check"
      description="Each day, every stored event, hash, value and text is checked. Reports cite the last result."
    >
      <DescriptionList>
        <Description term="Last result">
          <Result status={status} />
        </Description>
        {running && (
          <Description term="Under way">
            {formatCount(running.done)} of {counted(running.total, "event")}, begun <Time value={running.began} />
          </Description>
        )}
        {failed && (
          <Description term="What to do">
            Run <code>flowledger verify</code>, and put back what it names from a backup. The check is tried again each
            hour, or at once with <code>flowledger verify --record</code>.
          </Description>
        )}
      </DescriptionList>
    </Card>
  );
}

function Result({ status: { passed, failed, unreadable, recovered, now, head } }: { status: CheckStatus }) {
  if (unreadable) {
    return (
      <>
        <Badge tone="danger">Failed</Badge> {unreadable}
      </>
    );
  }
  if (failed) {
    return (
      <>
        <Badge tone="danger">Failed</Badge> <Time value={failed.time} /> (<EventLink index={failed.index} />
        ). {failed.body.damage}
      </>
    );
  }
  if (!passed) {
    return (
      <>
        <Badge tone="warning">Not checked</Badge> No full check has passed{" "}
        {recovered === undefined ? "yet" : "since the log was recovered"}.
      </>
    );
  }
  const { size, began } = passed.body;
  return (
    <>
      {isCheckOverdue(began, now) ? <Badge tone="warning">Overdue</Badge> : <Badge tone="ok">Passed</Badge>} The first{" "}
      {formatCount(size)} of {counted(head, "event")} passed a check begun <Time value={began} /> (
      <EventLink index={passed.index} />
      ).
    </>
  );
}

const EventLink = ({ index }: { index: number }) => <Link href={`/events/${index}`}>event {index}</Link>;
