import { formatCount } from "../../flow/wording.ts";
import type { RuleUse } from "../../gate-worker/audit/index.ts";
import { Link } from "../ui/link.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { highlightLine } from "./highlight.ts";

function Decisions({ use: { allowed, blocked, query } }: { use: RuleUse }) {
  if (allowed + blocked === 0) return <span className="text-muted">no calls</span>;
  const counts = [allowed > 0 && `${formatCount(allowed)} allowed`, blocked > 0 && `${formatCount(blocked)} blocked`];
  return (
    <Link href={`/calls?${new URLSearchParams({ q: query })}`} className="link">
      {counts.filter(Boolean).join(", ")}
    </Link>
  );
}

/** A policy, with the calls that each rule had a part in beside its line. */
export function PolicyText({ text, uses }: { text: string; uses: readonly RuleUse[] }) {
  const byLine = new Map(uses.map((use) => [use.line, use]));
  const lines = text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line, place) => ({ line, number: place + 1, use: byLine.get(place + 1) }));
  return (
    <div className="py-2 text-xs leading-relaxed">
      {lines.map(({ line, number, use }) => (
        <div
          key={number}
          id={`line-${number}`}
          className="grid grid-cols-[2.5rem_minmax(0,1fr)] gap-x-3 pr-4 target:bg-accent-soft hover:bg-sunken sm:grid-cols-[2.5rem_minmax(0,1fr)_auto]"
        >
          <span className="select-none text-right text-muted">{number}</span>
          <code className="whitespace-pre-wrap">
            {highlightLine(line).map(({ start, text, look }) => (
              <Untrusted key={start} className={look}>
                {text}
              </Untrusted>
            ))}
          </code>
          {use && (
            <span className="col-start-2 sm:col-start-3">
              <Decisions use={use} />
            </span>
          )}
        </div>
      ))}
    </div>
  );
}
