import type { OrderedReport } from "../../flow/governance/routine.ts";
import type { Progress } from "../../gate-worker/compliance/index.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, type ButtonLook } from "../ui/button.tsx";
import { Download } from "../ui/icons.tsx";

export interface ShownReport extends OrderedReport {
  readonly progress: Progress | undefined;
  readonly isStored: boolean;
  readonly isLost: boolean;
}

export function ReportStatus({ report: { ended, progress, isStored, isLost } }: { report: ShownReport }) {
  if (ended?.type === "report.failed") return <Badge tone="danger">Not made</Badge>;
  if (ended && !ended.body.verified) return <Badge tone="danger">The log failed verification</Badge>;
  if (isLost) return <Badge>Lost in recovery</Badge>;
  if (ended) return isStored ? <Badge tone="ok">Ready</Badge> : <Badge>Erased or purged</Badge>;
  const stage = progress?.stage ?? "Waiting its turn";
  const isMeasured = progress !== undefined && progress.total > 1;
  return (
    <label className="flex flex-wrap items-center gap-x-2 text-[13px] text-muted">
      <progress
        className="h-1.5 w-24 accent-accent"
        max={progress?.total}
        value={isMeasured ? progress.done : undefined}
      />
      {stage}
      {isMeasured && `, ${Math.floor((100 * progress.done) / progress.total)}%`}
    </label>
  );
}

/** A form and not a link, since a download is recorded. */
export function DownloadReport({ report, ...look }: { report: number } & ButtonLook) {
  return (
    <form method="post" action={`/reports/${report}/download`}>
      <Button type="submit" {...look}>
        <Download />
        Download
      </Button>
    </form>
  );
}
