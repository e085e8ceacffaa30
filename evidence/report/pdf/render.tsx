import { Document, renderToBuffer } from "@react-pdf/renderer";
import type { Report } from "../report.ts";
import { describePeriod, shortened } from "../text/wording.ts";
import { Annex, CheckingPage } from "./closing-pages.tsx";
import { FirstPage } from "./first-page.tsx";
import { loadPrintable } from "./fonts.ts";
import { GapPages } from "./gap-pages.tsx";
import { OversightPages } from "./oversight-pages.tsx";
import { Sheet } from "./parts.tsx";
import { ClausePages, SystemPages } from "./system-pages.tsx";
import { UsePages } from "./use-pages.tsx";

const SECTIONS = [SystemPages, ClausePages, UsePages, OversightPages, GapPages, CheckingPage, Annex];

/** A row cannot be split across pages, and may hold a reason for each of several signers. */
const LONGEST_REASON = 400;

function ReportDocument({ report }: { readonly report: Report }) {
  const title = `${report.subject.system}: ${describePeriod(report.subject)}`;
  const warnings = [
    report.making.faults.length > 0 && "The log FAILED verification",
    report.making.fiction && "Fiction",
  ];
  const footer = [title, ...warnings.filter(Boolean)].join("  ·  ");
  return (
    <Document title={title} creator={report.making.software} language="en" creationDate={new Date(report.making.time)}>
      <Sheet footer={footer}>
        <FirstPage report={report} />
      </Sheet>
      {report.figures !== null &&
        SECTIONS.map((Section) => (
          <Sheet key={Section.name} footer={footer}>
            <Section report={report} />
          </Sheet>
        ))}
    </Document>
  );
}

/** It takes seconds without a pause, so a server calls it through `renderApart`. */
export async function renderPdf(report: Report): Promise<Uint8Array> {
  const printable = await loadPrintable();
  const safe: Report = JSON.parse(JSON.stringify(report), (_, value) =>
    typeof value === "string" ? printable(value) : value,
  );
  for (const [event, reason] of Object.entries(safe.words.reasons)) {
    if (reason && reason.length > LONGEST_REASON)
      safe.words.reasons[event] = `${shortened(reason, LONGEST_REASON)} (in full in the tables)`;
  }
  return renderToBuffer(<ReportDocument report={safe} />);
}
