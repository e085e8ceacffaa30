import type { EventDetail, Shown } from "../../gate-worker/queries/rows.ts";
import { ArgumentsBriefly } from "../calls/arguments.tsx";
import { ToolName } from "../calls/call-badges.tsx";
import { ShownValue, textOfContent } from "../content/shown-value.tsx";
import { Card } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { LabelBadge } from "../ui/label-badge.tsx";
import { Link } from "../ui/link.tsx";
import { Untrusted, UntrustedBlock } from "../ui/untrusted.tsx";
import { excerptAround } from "./excerpt.ts";

function Source({ source, sought }: { source: Shown; sought: Shown | undefined }) {
  const excerpt =
    source.state === "shown" &&
    sought?.state === "shown" &&
    excerptAround(textOfContent(source.content, 2), textOfContent(sought.content));
  if (!excerpt) return <ShownValue value={source} />;
  return (
    <UntrustedBlock>
      <Untrusted>{excerpt.before}</Untrusted>
      <mark>
        <Untrusted>{excerpt.found}</Untrusted>
      </mark>
      <Untrusted>{excerpt.after}</Untrusted>
    </UntrustedBlock>
  );
}

/** `blocked` is the value of the argument that failed, which is marked where it appears. */
export function Cause({ cause: { row, content, call }, blocked }: { cause: EventDetail; blocked: Shown | undefined }) {
  const source = content.find(({ name }) => name === "content")?.value;
  return (
    <Card
      title="The input that caused it"
      actions={
        <>
          <EventLink index={row.index}>Event {row.index}</EventLink>{" "}
          <Link href={`/trace?event=${row.index}`}>What else did it reach?</Link>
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
          {row.label && <LabelBadge label={row.label} />}
        </p>
        {source && <Source source={source} sought={blocked} />}
      </div>
    </Card>
  );
}
