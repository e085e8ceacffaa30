import { listed } from "../../flow/wording.ts";
import type { Hit } from "../../gate-worker/audit/index.ts";
import { Marked } from "../run/marked.tsx";
import { Badge } from "../ui/badge.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { Route } from "../ui/icons.tsx";
import { LabelBadge } from "../ui/label-badge.tsx";
import { Link } from "../ui/link.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

/** To follow "in". */
export function describeHitLocation({ type, tool, within }: Hit): string {
  const called = tool ?? "an undeclared tool";
  if (type === "tree.changed") return `the list ${listed(within)}`;
  if (type === "call.decided") return `the ${listed(within)} of a call of ${called}`;
  if (type === "call.finished") return `the ${within.includes("content") ? "result" : "reference"} of ${called}`;
  if (type === "value.attested") return "a source";
  if (type === "reported") return "a reported event";
  return type === "plan.recorded" ? "a plan" : "a value";
}

function HitItem({ hit, isFirst }: { hit: Hit; isFirst: boolean }) {
  const { index, time, type, run, system, label, summary, excerpt, isHidden } = hit;
  const isInput = type !== "call.decided" && type !== "reported" && !hit.within.includes("reference");
  return (
    <li className="grid gap-x-5 gap-y-1.5 not-first:border-t px-4 py-3 md:grid-cols-[9.5rem_minmax(0,1fr)_auto]">
      <p className="text-muted">
        <Time value={time} /> <span className="md:block">{system}</span>
      </p>
      <div className="flex flex-col gap-1">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="font-medium">In {describeHitLocation(hit)}</span>{" "}
          {isFirst && <Badge tone="accent">First seen</Badge>}{" "}
          {label && type !== "call.decided" && <LabelBadge label={label} />} {isHidden && <Badge>hidden</Badge>}
        </p>
        {excerpt && (
          <p className="font-mono text-xs leading-relaxed">
            <Marked excerpt={excerpt} />
          </p>
        )}
        <p className="text-muted">
          <Untrusted>{summary}</Untrusted>
        </p>
      </div>
      <p className="flex h-7 items-center gap-3">
        <EventLink index={index}>Event {index}</EventLink> {run && <Link href={`/runs/${run}?at=${index}`}>Run</Link>}{" "}
        {isInput && (
          <ButtonLink size="small" href={`/trace?from=${index}`}>
            <Route /> Trace
          </ButtonLink>
        )}
      </p>
    </li>
  );
}

export function HitList({ hits }: { hits: readonly Hit[] }) {
  return (
    <ol aria-label="Where it was seen" className="text-[13px]">
      {hits.map((hit, place) => (
        <HitItem key={hit.index} hit={hit} isFirst={place === 0} />
      ))}
    </ol>
  );
}
