import { CallList } from "../../../components/calls/call-list.tsx";
import { CurrencyTotals } from "../../../components/calls/totals.tsx";
import { StartingPoints } from "../../../components/trace/starting-points.tsx";
import { TraceSummary } from "../../../components/trace/trace-summary.tsx";
import { PageHeader } from "../../../components/ui/page-header.tsx";
import { isRefusal } from "../../../flow/refusal.ts";
import { formatQuery, listStartingPoints, readTotals, traceFrom } from "../../../gate-worker/audit/index.ts";
import { loadList } from "../../list/load-list.ts";
import { orRefusal, type PageProps, textIn } from "../../parameters.ts";
import { requireReader } from "../../reader.ts";

export const metadata = { title: "Forward trace" };

export default async function TracePage({ searchParams }: PageProps) {
  const reading = await requireReader();
  const { services, reader, timeZone } = reading;
  const parameters = await searchParams;
  const from = textIn(parameters, "from");
  const trace = from ? await orRefusal(() => traceFrom(services, reader, from)) : undefined;
  if (!from || !trace || isRefusal(trace)) {
    return (
      <>
        <PageHeader name="Forward trace" title="Which calls did a document, a key or a person reach?">
          A trace follows real dependencies through every run, to every call, allowed or blocked.
        </PageHeader>
        <StartingPoints
          points={await listStartingPoints(services, reader)}
          from={from}
          refusal={isRefusal(trace) ? trace.message : undefined}
        />
      </>
    );
  }

  const term = formatQuery([{ field: "reached", values: [from], negated: false }]);
  const fixed = { field: "reached", value: term.slice("reached:".length) };
  const list = trace.calls > 0 ? await loadList(reading, "calls", parameters, fixed) : undefined;
  const hasTotals = list?.answer && !list.answer.sample;
  const totals = hasTotals && (await readTotals(services, reader, { query: list.wholeQuery, timeZone }));
  return (
    <>
      <TraceSummary trace={trace} />
      {list && <CallList list={list}>{totals && <CurrencyTotals totals={totals} />}</CallList>}
    </>
  );
}
