import type { Label } from "../../flow/label.ts";
import type { EventDetail } from "../../gate-worker/audit/index.ts";
import type { ContentItem } from "../../gate-worker/worker/index.ts";
import { ArgumentsBriefly } from "../calls/arguments.tsx";
import { ToolName } from "../calls/call-badges.tsx";
import { type Reveal, RevealForm } from "../content/reveal.tsx";
import { Card } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { LabelBadge } from "../ui/label-badge.tsx";
import { Link } from "../ui/link.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { MarkedSource } from "./marked-source.tsx";

interface CauseProps {
  cause: EventDetail;
  /** The input's own. Where the cause is a call, that is not the event's. */
  label: Label | null;
  /** The argument that failed, which is marked where it appears. */
  blocked: ContentItem | undefined;
  reveal: Reveal | undefined;
}

export function Cause({ cause: { row, content, call }, label, blocked, reveal }: CauseProps) {
  const source = content.find(({ name }) => name === "content");
  return (
    <Card
      title="The input that caused it"
      actions={
        <>
          <EventLink index={row.index}>Event {row.index}</EventLink>{" "}
          <Link href={`/trace?from=${row.index}`}>What else did it reach?</Link>
        </>
      }
    >
      <div className="flex flex-col items-start gap-2 [&>pre]:w-full">
        <p className="flex flex-wrap items-baseline gap-x-2 gap-y-1">
          {call ? (
            <>
              <span>
                The result of <ToolName call={call} />
              </span>{" "}
              <ArgumentsBriefly of={call.arguments} />
            </>
          ) : (
            <Untrusted>{row.summary}</Untrusted>
          )}
          {label && <LabelBadge label={label} />}
        </p>
        {source && <RevealForm content={[source]} reveal={reveal} within="this input" />}
        {source && <MarkedSource source={source} sought={blocked} />}
      </div>
    </Card>
  );
}
