import type { RunRow } from "../../gate-worker/audit/index.ts";
import { ShownBriefly } from "../content/shown-value.tsx";
import { Badge } from "../ui/badge.tsx";

export function RunTitle({ run: { title, run } }: { run: RunRow }) {
  if (title.state === "shown" && title.content) return <ShownBriefly value={title} />;
  return (
    <>
      Run {run.slice(2, 8)} {title.state !== "shown" && <ShownBriefly value={title} />}
    </>
  );
}

export function RunStatus({ run: { closed, via } }: { run: RunRow }) {
  if (via === "import") return <Badge title="Replayed from a trace, after the fact">Imported</Badge>;
  return closed === null ? <Badge tone="accent">Open</Badge> : <Badge>Closed</Badge>;
}
