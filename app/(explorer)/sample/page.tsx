import { NOUNS } from "../../../components/list/list.ts";
import { PrintButton } from "../../../components/sample/print-button.tsx";
import { SampleRecord, Sheet } from "../../../components/sample/sheet.tsx";
import { PageHeader } from "../../../components/ui/page-header.tsx";
import { DeadEnd } from "../../../components/ui/states.tsx";
import { isRefusal, Refusal } from "../../../flow/refusal.ts";
import { counted, formatCount } from "../../../flow/wording.ts";
import { sampleView } from "../../../gate-worker/audit/index.ts";
import { sampleIn, viewIn } from "../../list/load-list.ts";
import { orRefusal, type PageProps, type Parameters, textIn } from "../../parameters.ts";
import { type Reading, requireReader } from "../../reader.ts";
import { loadArgumentOrigins, requireEvent } from "../events/[index]/load-event.ts";

export const metadata = { title: "Sample" };

/** Each sheet folds its whole run, and all of them make one page. */
const MOST_SHEETS = 200;

async function drawSheets(reading: Reading, parameters: Parameters) {
  const { services, reader, timeZone } = reading;
  const [view, query, sample] = [viewIn(parameters), textIn(parameters, "q"), sampleIn(parameters)];
  if (!sample) throw new Refusal("invalid", "A sample needs a seed. Draw one with the Sample button of any list.");
  if (sample.size > MOST_SHEETS)
    throw new Refusal("limit", `Up to ${MOST_SHEETS} sheets are printed at once. Export a larger sample.`);
  const { rows, total, coverage } = await sampleView(services, reader, view, { query, timeZone }, sample);
  const sheets = [];
  for (const { index } of rows) {
    const detail = await requireEvent(reading, String(index));
    sheets.push({ detail, stories: await loadArgumentOrigins(reading, detail) });
  }
  return {
    view,
    query,
    seed: sample.seed,
    total,
    size: coverage.size,
    root: await services.log.rootAt(coverage.size),
    sheets,
  };
}

export default async function SamplePage({ searchParams }: PageProps) {
  const reading = await requireReader();
  const parameters = await searchParams;
  const drawn = await orRefusal(() => drawSheets(reading, parameters));
  if (isRefusal(drawn)) return <DeadEnd title="This sample cannot be drawn.">{drawn.message}</DeadEnd>;

  const { sheets, ...record } = drawn;
  const { services, viewer, timeZone } = reading;
  return (
    <div className="flex max-w-4xl flex-col gap-5 print:block">
      <PageHeader
        name="Sample"
        title={`${formatCount(sheets.length)} of ${counted(record.total, NOUNS[record.view])}, drawn at random, with a sheet for each.`}
        actions={<PrintButton />}
      />
      <SampleRecord
        {...record}
        log={services.gate.governance.origin}
        timeZone={timeZone}
        drawnBy={viewer.name}
        drawnAt={services.clock()}
      />
      {sheets.map((sheet, place) => (
        <Sheet
          key={sheet.detail.row.index}
          {...sheet}
          heading={`Sheet ${place + 1} of ${sheets.length}`}
          seed={record.seed}
        />
      ))}
    </div>
  );
}
