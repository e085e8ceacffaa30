import { counted, formatCount } from "../../flow/wording.ts";
import type { MirrorStatus } from "../../gate-worker/integrity/index.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Time } from "../ui/time.tsx";

export function MirrorCard({ status }: { status: MirrorStatus | undefined }) {
  return (
    <Card title="Mirror" description="A copy of the events, from which a restore gets back what its backup lacks.">
      {status ? (
        <Standing status={status} />
      ) : (
        <p className="text-muted">
          This server keeps none. Start it with <code>--mirror DIR</code>.
        </p>
      )}
    </Card>
  );
}

function Standing({ status: { size, lag, lateSince, isUnusable } }: { status: MirrorStatus }) {
  if (isUnusable) {
    return (
      <p>
        <Badge tone="danger">Failing</Badge> Its folder cannot be read, or holds another log. The server's log says
        which.
      </p>
    );
  }
  return (
    <p>
      {formatCount(size)} of {counted(size + lag, "event")}{" "}
      {lateSince ? (
        <>
          <Badge tone="danger">Behind</Badge> since <Time value={lateSince} />
        </>
      ) : (
        <Badge tone="ok">Keeping up</Badge>
      )}
    </p>
  );
}
