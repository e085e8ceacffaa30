import { counted, formatCount } from "../../flow/wording.ts";
import type { Trace, TracedSubject, Way } from "../../gate-worker/audit/index.ts";
import { callsThatWentAhead } from "../calls/went-ahead.ts";
import { AddToCase } from "../cases/add-link.tsx";
import { ShownValue } from "../content/shown-value.tsx";
import { CatchingUp, completeUpTo } from "../list/coverage.tsx";
import { Names } from "../principals/names.tsx";
import { Card } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { Figure, Figures } from "../ui/figures.tsx";
import { Link } from "../ui/link.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

const WAYS: Record<Way, string> = {
  data: "Depend on it",
  signature: "Rest on a signature of theirs",
  made: "Made with this key",
  "acted-for": "Made on their behalf",
  key: "Made with a key that they created",
  policy: "Decided under their policy change",
};

const NOUNS: Readonly<Record<string, string>> = {
  "value.attested": "document",
  "call.finished": "document",
  "call.decided": "call",
  "plan.recorded": "plan",
  "plan.branched": "branch",
  declassified: "declassification",
  "request.opened": "request",
  "request.signed": "signature",
  "signing-key.enrolled": "signing key",
  "tree.changed": "version of the policy",
};

function nameOf(subject: TracedSubject): string {
  if (subject.kind === "source") return `The source ${subject.name}`;
  if (subject.kind === "principal") return subject.principals[0]?.name ?? "";
  return `This ${NOUNS[subject.row.type] ?? "value"}`;
}

function headlineOf({ subject, calls, wentAhead, copies }: Trace): string {
  const entered = copies && copies.total > 1 ? `entered ${formatCount(copies.total)} times and ` : "";
  if (calls === 0) return `${nameOf(subject)} ${entered}reached no call.`;
  return `${nameOf(subject)} ${entered}reached ${callsThatWentAhead(calls, wentAhead)}.`;
}

function Copies({ copies: { first, total, isErased } }: { copies: NonNullable<Trace["copies"]> }) {
  const how = isErased
    ? "Its content is erased or lost, so copies of it in other runs cannot be found."
    : "The very same content, in any run, on the same side of your clearance.";
  return (
    <Card flush title="Where it entered" description={how}>
      <ul className="text-[13px]">
        {first.map(({ index, time, run, system }) => (
          <li key={index} className="flex flex-wrap gap-x-3 not-first:border-t px-4 py-2">
            <Time value={time} /> <span className="grow text-muted">{system}</span>{" "}
            <Link href={`/runs/${run}?pick=${index}`}>Run {run?.slice(2, 8)}</Link>
          </li>
        ))}
        {total > first.length && (
          <li className="border-t px-4 py-2 text-muted">and {formatCount(total - first.length)} more</li>
        )}
      </ul>
    </Card>
  );
}

/** `from` is what a case would follow. Without it, the viewer may not open one. */
export function TraceSummary({ trace, from }: { trace: Trace; from: string | undefined }) {
  const { subject, ways, copies, coverage } = trace;
  const isDocument = subject.kind === "event" && NOUNS[subject.row.type] === "document";
  return (
    <>
      <PageHeader
        parent={{ href: "/trace", name: "Forward trace" }}
        name={subject.kind === "event" ? `Event ${subject.row.index}` : nameOf(subject)}
        title={<Untrusted>{headlineOf(trace)}</Untrusted>}
        actions={from && <AddToCase what={{ from }}>Follow in a case</AddToCase>}
      >
        {subject.kind === "event" && (
          <>
            <EventLink index={subject.row.index}>Event {subject.row.index}</EventLink>:{" "}
            <Untrusted>{subject.row.summary}</Untrusted>{" "}
          </>
        )}
        {subject.kind === "principal" && (
          <>
            <Names of={subject.principals} />.{" "}
          </>
        )}
        {completeUpTo(coverage)}.
      </PageHeader>
      <CatchingUp coverage={coverage} />
      {subject.kind === "event" && subject.content && (
        <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)] [&_pre]:max-h-48">
          <Card title="Content">
            <ShownValue value={subject.content} />
          </Card>
          {isDocument && copies && <Copies copies={copies} />}
        </div>
      )}
      {subject.kind === "principal" && ways.length > 0 && (
        <Figures>
          {ways.map(({ way, calls }) => (
            <Figure key={way} name={WAYS[way]} value={counted(calls, "call")} />
          ))}
        </Figures>
      )}
    </>
  );
}
