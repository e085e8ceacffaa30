"use client";

import { useRef, useState, useTransition } from "react";
import { LIMITS } from "../../flow/limits.ts";
import { counted, formatCount, listed } from "../../flow/wording.ts";
import type { Choices, Comparison, Reconciliation, Status } from "../../gate-worker/audit/index.ts";
import { completeUpTo } from "../list/coverage.tsx";
import { Button } from "../ui/button.tsx";
import { Figure, Figures } from "../ui/figures.tsx";
import { Download } from "../ui/icons.tsx";
import { ProgressBar } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { Entries, SetAsideRows, STATUS_NAMES } from "./entries.tsx";
import { DoubtNotice, Reading } from "./reading.tsx";

type Refused = { readonly refusal: string };

interface ReconcilerProps {
  compare(file: File, chosen: Choices): Promise<Reconciliation | Refused>;
  /** Without it, the viewer may not export. */
  download: ((file: File, chosen: Choices) => Promise<{ fileName: string; text: string } | Refused>) | undefined;
}

const having = ({ entries }: Comparison, status: Status) => entries.filter((entry) => entry.status === status);

function headlineOf(comparison: Comparison): string {
  const lines = comparison.entries.filter(({ line }) => line).length;
  const [alone, differing] = [having(comparison, "statement-only").length, having(comparison, "differing").length];
  if (lines === 0) return "The statement has no payment to compare.";
  if (alone + differing === 0)
    return `Yes: an allowed call is behind ${lines === 1 ? "its one line" : `all ${formatCount(lines)} lines`}.`;
  const faults = [
    alone > 0 &&
      `${formatCount(alone)} ${alone === 1 ? "has" : "have"} no allowed call${comparison.unreadable > 0 ? " that you can read" : ""}`,
    differing > 0 &&
      `${formatCount(differing)} ${differing === 1 ? "differs from its call" : "differ from their calls"}`,
  ];
  return `Of ${counted(lines, "line")}, ${faults.filter(Boolean).join(", and ")}.`;
}

function save(fileName: string, text: string) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function Reconciler({ compare, download }: ReconcilerProps) {
  const [upload, setUpload] = useState<{ file: File; chosen: Choices }>();
  const [answer, setAnswer] = useState<Reconciliation | Refused>();
  const [isPending, startTransition] = useTransition();
  const newest = useRef(upload);
  const read = answer && "header" in answer ? answer : undefined;
  const comparison = read?.comparison;

  function ask(file: File, chosen: Choices) {
    const asked = { file, chosen };
    newest.current = asked;
    setUpload(asked);
    if (file.size > LIMITS.valueBytes)
      return setAnswer({ refusal: "The statement is larger than 4 MiB. Split it by month." });
    startTransition(async () => {
      const next = await compare(file, chosen);
      if (newest.current === asked) setAnswer(next);
    });
  }
  const choose = (changes: Choices) => upload && ask(upload.file, { ...upload.chosen, ...changes });

  async function saveAll() {
    const made = upload && (await download?.(upload.file, upload.chosen));
    if (made && "text" in made) save(made.fileName, made.text);
    else if (made) setAnswer(made);
  }

  const statuses = Object.entries(STATUS_NAMES).map(([status, names]) => ({
    ...names,
    status: status as Status,
    entries: comparison ? having(comparison, status as Status) : [],
  }));
  return (
    <>
      <div aria-live="polite">
        <PageHeader
          parent={{ href: "/calls", name: "Calls" }}
          name="Reconcile"
          title={comparison ? headlineOf(comparison) : "Is there an allowed call behind every line of a statement?"}
          actions={
            comparison &&
            download && (
              <Button disabled={isPending} onClick={() => startTransition(saveAll)}>
                <Download /> Download as CSV
              </Button>
            )
          }
        >
          {comparison
            ? `${completeUpTo(comparison.coverage)}.`
            : "This is how a payment made around the gate is found. The file is compared, and not kept."}
        </PageHeader>
      </div>
      <label className="flex flex-col gap-2 rounded-lg border border-line-strong border-dashed bg-surface p-4">
        <span className="font-medium text-[13px]">Statement, as a CSV file from your bank or a spreadsheet</span>
        <input
          type="file"
          accept=".csv,.tsv,.txt,text/csv"
          onChange={({ target }) => target.files?.[0] && ask(target.files[0], {})}
          className="min-w-0 text-[13px] text-muted file:mr-3 file:h-8 file:rounded-md file:bg-accent file:px-3 file:font-medium file:text-on-accent"
        />
      </label>
      {isPending && <ProgressBar />}
      {answer?.refusal && <Notice tone="danger" title={<Untrusted>{answer.refusal}</Untrusted>} />}
      {read?.doubt && <DoubtNotice doubt={read.doubt} choose={choose} />}
      {comparison && comparison.unreadable > 0 && (
        <Notice
          tone="warning"
          title={`${counted(comparison.unreadable, "call")} of this period could not be compared.`}
        >
          Their content is above your clearance, erased or lost. One of them may be behind a line that seems to have
          none.
        </Notice>
      )}
      {comparison && (
        <Figures>
          {statuses.map(({ status, name, meaning, entries }) => (
            <Figure
              key={status}
              name={name}
              value={formatCount(entries.length)}
              note={meaning}
              href={entries.length > 0 ? `#${status}` : undefined}
            />
          ))}
        </Figures>
      )}
      {read && upload && <Reading key={upload.file.name} file={read} chosen={upload.chosen} choose={choose} />}
      {comparison && comparison.toolsLeftOut.length > 0 && (
        <Notice>
          Calls of {listed(comparison.toolsLeftOut)} are left out, since none is behind any line. To compare them too,
          name them under "Only these calls".
        </Notice>
      )}
      {comparison && comparison.setAside.length > 0 && <SetAsideRows rows={comparison.setAside} />}
      {statuses.map(
        ({ status, entries }) => entries.length > 0 && <Entries key={status} status={status} entries={entries} />,
      )}
    </>
  );
}
