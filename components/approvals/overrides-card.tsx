import { isLive } from "../../flow/run/request-status.ts";
import type { OverrideView, RequestView } from "../../gate-worker/approvals/index.ts";
import { RuleText } from "../events/rule-text.tsx";
import { Card } from "../ui/card.tsx";
import { EventLink } from "../ui/event-link.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

function describeStanding(standing: RequestView["limits"][number]): string {
  if (standing === "hidden") return "What is used of it is made of amounts that are above your clearance.";
  if (standing === "recounting") return "What is used of it is being counted again from the log.";
  return `Used now: ${standing.used} of ${standing.most}. This call adds ${standing.adds}, which makes ${standing.total}.`;
}

function Override({
  view,
  override: { check, rule, name, reason, text, earlier },
}: {
  view: RequestView;
  override: OverrideView;
}) {
  const readers = check === "readers" ? (view.content?.addedReaders ?? []) : [];
  const standing = view.limits[rule];
  return (
    <li className="flex flex-col gap-1.5 border-l-3 border-l-warning py-3 pr-4 pl-3.25 text-[13px] not-first:border-t">
      <h3 className="font-medium text-sm">{capitalised(name)}</h3>
      <p>
        {capitalised(reason)}.{" "}
        {earlier !== undefined && view.hasRole && <EventLink index={earlier}>Open the earlier call</EventLink>}
      </p>
      {standing && <p className="font-medium tabular-nums">{describeStanding(standing)}</p>}
      {text && <RuleText rules={[{ line: rule, text }]} />}
      {readers.length > 0 && (
        <div data-testid="added-readers">
          <p className="text-muted">
            {readers.length > 1 ? "Added as readers" : "Added as a reader"}, for this call only:
          </p>
          {readers.map((reader) => (
            <p key={reader} className="wrap-anywhere font-mono font-semibold text-base">
              <Untrusted>{reader}</Untrusted>
            </p>
          ))}
        </div>
      )}
    </li>
  );
}

/** The controls that the call fails as a whole. */
export function OverridesCard({ view }: { view: RequestView }) {
  if (view.overrides.length === 0) return null;
  const unused = isLive(view.status) ? "A signature would override" : "A signature would have overridden";
  return (
    <Card flush title={view.status === "used" ? "The signatures overrode" : unused}>
      <ul>
        {view.overrides.map((override) => (
          <Override key={override.rule} view={view} override={override} />
        ))}
      </ul>
    </Card>
  );
}
