import { formatCount } from "../../flow/wording.ts";
import type { Overview } from "../../gate-worker/audit/index.ts";
import { exactHref, listHref } from "../list/list.ts";
import { Card } from "../ui/card.tsx";
import { Figure, Figures } from "../ui/figures.tsx";
import { Link } from "../ui/link.tsx";
import { Empty } from "../ui/states.tsx";
import { Ranking } from "./ranking.tsx";
import { VerdictChart } from "./verdict-chart.tsx";

/** What happened in a period. Every number leads to the list that it counts. */
export function Activity({
  overview,
  period,
  hasDefault,
}: {
  overview: Overview;
  period: string;
  hasDefault: boolean;
}) {
  const wholeHref = hasDefault ? exactHref : listHref;
  const { calls, runs, injections, verdicts, mostBlocked, mostTrusting } = overview;
  const tools = mostBlocked.map(({ value, label, count }) => ({
    name: label,
    count,
    href: listHref("/calls", "verdict:block", `tool:${value}`, period),
  }));
  const principals = mostTrusting.map(({ id, name, injections }) => ({
    name,
    count: injections,
    href: listHref(`/principals/${id}`, period),
  }));

  return (
    <>
      <Figures>
        <Figure name="Runs" value={formatCount(runs)} href={wholeHref("/runs", period)} />
        <Figure
          name="Allow verdicts"
          value={formatCount(calls.allowed)}
          href={listHref("/calls", "verdict:allow", period)}
        />
        <Figure
          name="Block verdicts"
          value={formatCount(calls.blocked)}
          href={listHref("/calls", "verdict:block", period)}
        />
        <Figure
          name="Calls with no outcome"
          value={formatCount(calls.missingOutcome)}
          href={listHref("/calls", "outcome:missing", period)}
        />
        <Figure name="Trust injections" value={formatCount(injections)} href={wholeHref("/trust", period)} />
      </Figures>
      <div className="grid gap-4 md:grid-cols-2 xl:grid-cols-4">
        <Card title="Verdicts over time" className="md:col-span-2">
          {calls.allowed + calls.blocked > 0 ? (
            <VerdictChart timeline={verdicts} />
          ) : (
            <Empty title={period ? "No call in this period." : "No calls yet."}>
              Send an agent's calls through the gate, or replay its traces with <code>flowledger import</code>.
            </Empty>
          )}
        </Card>
        <Card title="Most blocked tools">
          <Ranking rows={tools} whenEmpty="No call was blocked." />
        </Card>
        <Card title="Most trust injected" actions={<Link href={listHref("/principals", period)}>All</Link>}>
          <Ranking rows={principals} whenEmpty="Nobody injected trust." />
        </Card>
      </div>
    </>
  );
}
