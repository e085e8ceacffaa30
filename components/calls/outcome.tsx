import type { CallRow } from "../../gate-worker/audit/index.ts";
import { ShownValue } from "../content/shown-value.tsx";
import { Card } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";

const OUTCOMES: Record<CallRow["outcome"], string> = {
  ok: "The caller reported that it succeeded.",
  error: "The caller reported that it failed.",
  aborted: "The caller reported that it was aborted before it started, so it did not run.",
  missing: "It went ahead, and the caller has not said how it ended.",
  none: "It did not go ahead.",
};

export function Outcome({ call: { outcome, finished, reference } }: { call: CallRow }) {
  return (
    <Card title="Outcome">
      <div className="flex flex-col gap-1">
        <p>
          {OUTCOMES[outcome]}{" "}
          {finished !== null && outcome !== "aborted" && <EventLink index={finished}>See the result</EventLink>}
        </p>
        {reference && (
          <div>
            <span className="text-muted">Outside reference</span> <ShownValue value={reference} />
          </div>
        )}
      </div>
    </Card>
  );
}
