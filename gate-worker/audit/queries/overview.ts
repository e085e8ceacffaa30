import type { Services } from "../../core/index.ts";
import type { Overview } from "./figures.ts";
import { atOneMoment, inquire } from "./inquiry.ts";
import { FIELDS } from "./language/fields.ts";
import { formatQuery, parseQuery } from "./language/syntax.ts";
import { formatUnexpiredTerm } from "./live-requests.ts";
import { principalRows } from "./principals.ts";
import type { Reader } from "./reader.ts";
import { rowsAt } from "./rows/rows-at.ts";
import { select } from "./selection.ts";
import { tally } from "./tally.ts";
import { timelineOfSelection } from "./timeline.ts";
import type { Question } from "./view.ts";

const SHOWN = 5;

/** The figures follow the question. What is open needs attention however old it is, so only `system:` narrows that. */
export async function readOverview(services: Services, asking: Reader, question: Question = {}): Promise<Overview> {
  const reader = atOneMoment(asking);
  const inquiry = await inquire(services, reader, question.at);
  const { coverage } = inquiry;
  const systems = formatQuery(parseQuery(question.query ?? "").filter(({ field }) => field === "system"));
  const open = { query: `${systems} status:open` };
  const unexpired = await formatUnexpiredTerm(services, reader, question.at);
  const [calls, runs, trust, requests, findings] = await Promise.all([
    select(inquiry, "calls", question),
    select(inquiry, "runs", question),
    select(inquiry, "trust", question),
    select(inquiry, "requests", { query: `${open.query} ${unexpired}` }),
    select(inquiry, "findings", open),
  ]);
  const { index } = calls.scope;
  const blocked = calls.rows.and(index.term("verdict", "block"));
  const critical = findings.rows.and(findings.scope.index.term("severity", "critical"));
  const pressing = [
    ...critical.descending(undefined, SHOWN),
    ...findings.rows.without(critical).descending(undefined, SHOWN),
  ];
  const deadlineOf = (request: number) => requests.scope.index.measure("expires", request) ?? 0;
  const urgent = requests.rows.ascending().sort((a, b) => deadlineOf(a) - deadlineOf(b));
  const trusting = tally(trust.scope.index.values("answerable"), trust.rows)
    .slice(0, SHOWN)
    .map(([id]) => id);
  const [soonest, newest, mostTrusting] = await Promise.all([
    rowsAt(inquiry, "requests", urgent.slice(0, SHOWN)),
    rowsAt(inquiry, "findings", pressing.slice(0, SHOWN)),
    principalRows(trust, trusting),
  ]);
  return {
    coverage,
    openRequests: { total: requests.rows.count(), soonest },
    openFindings: { total: findings.rows.count(), critical: critical.count(), newest },
    calls: {
      allowed: index.term("verdict", "allow").countIn(calls.rows),
      blocked: blocked.count(),
      missingOutcome: FIELDS.outcome.sets(calls.scope).get("missing")?.countIn(calls.rows) ?? 0,
    },
    runs: runs.rows.count(),
    injections: trust.rows.count(),
    verdicts: timelineOfSelection(calls),
    mostBlocked: tally(index.values("tool"), blocked)
      .slice(0, SHOWN)
      .map(([value, count]) => ({ value, label: value, count })),
    mostTrusting,
  };
}
