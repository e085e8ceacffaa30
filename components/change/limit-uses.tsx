import clsx from "clsx";
import { counted, formatCount } from "../../flow/wording.ts";
import type { LimitTotal, LimitUse } from "../../gate-worker/audit/index.ts";
import { RuleText } from "../events/rule-text.tsx";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

const NOT_SHOWN = {
  hidden: "This total is made of amounts that are above your clearance.",
  recounting: "The totals are being counted again from the log. Until then, the calls that they count are refused.",
};

function Total({ total: { call, key, used, share }, limit }: { total: LimitTotal; limit: LimitUse }) {
  return (
    <li className="grid items-center gap-x-4 gap-y-1 md:grid-cols-[minmax(0,1fr)_10rem_19rem]">
      <span className="min-w-0">
        {call === null && "All calls"}
        {key === null && "A key that is erased or above your clearance, "}
        {key && key.length > 0 && (
          <>
            <Untrusted>{key.join(", ")}</Untrusted>,{" "}
          </>
        )}
        {call !== null && (
          <>
            {limit.isPerRun ? (key?.length === 0 ? "The run of " : "in the run of ") : "last in "}
            <EventLink index={call}>call {call}</EventLink>
          </>
        )}
      </span>
      <span aria-hidden className="block h-1.5 overflow-hidden rounded-full bg-sunken">
        <span
          className={clsx("block h-full", share > 1 ? "bg-chart-danger" : "bg-accent")}
          style={{ width: `${Math.min(share, 1) * 100}%` }}
        />
      </span>
      <span className="tabular-nums md:text-right">
        {share >= 1 && <Badge tone={share > 1 ? "danger" : "warning"}>{share > 1 ? "Exceeded" : "Used up"}</Badge>}{" "}
        {used} <span className="text-muted">of {limit.most}</span>
      </span>
    </li>
  );
}

/** What is used of each limit of the policy in force. */
export function LimitUses({ limits }: { limits: readonly LimitUse[] }) {
  if (limits.length === 0) return null;
  return (
    <Card
      id="limits"
      flush
      title="Limits"
      description="What is used of each now. A call counts from its decision until it is reported as failed."
    >
      <ul className="divide-y text-[13px]">
        {limits.map((limit) => {
          const { line, totals, more, newestOnly, isPerRun } = limit;
          const what = isPerRun ? "run" : "key";
          return (
            <li key={line} className="flex flex-col gap-2 px-4 py-3">
              <RuleText rules={[limit]} />
              {typeof totals === "string" && <p className="text-muted">{NOT_SHOWN[totals]}</p>}
              {totals.length === 0 && <p className="text-muted">Nothing is used.</p>}
              {typeof totals !== "string" && totals.length > 0 && (
                <ul className="flex flex-col gap-2">
                  {totals.map((total) => (
                    <Total key={total.call} total={total} limit={limit} />
                  ))}
                </ul>
              )}
              {more > 0 && (
                <p className="text-muted">And {counted(more, `more ${what}`)}, with no more used than these.</p>
              )}
              {newestOnly !== null && (
                <p className="text-muted">
                  Only the {what}s of the newest {formatCount(newestOnly)} calls were looked at.
                </p>
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
