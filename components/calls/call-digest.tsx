import clsx from "clsx";
import type { CallRow } from "../../gate-worker/audit/index.ts";
import { ShownValue } from "../content/shown-value.tsx";
import { Names } from "../principals/names.tsx";
import { Description, DescriptionList } from "../ui/description-list.tsx";
import { Link } from "../ui/link.tsx";
import { ArgumentBadges, ArgumentName, numbered } from "./arguments.tsx";
import { CallVerdict, OutcomeBadge, ToolName } from "./call-badges.tsx";

/** A call in brief, where it is not the page's own subject. */
export function CallDigest({ call }: { call: CallRow }) {
  return (
    <div className="divide-y rounded-md border">
      <p className="flex flex-wrap items-center gap-2 px-3 py-2">
        <ToolName call={call} /> <CallVerdict call={call} /> <OutcomeBadge outcome={call.outcome} />
      </p>
      {numbered(call.arguments).map((argument) => (
        <div
          key={argument.place}
          className={clsx("px-3 py-2", argument.failed && "shadow-[inset_3px_0_var(--color-danger)]")}
        >
          <p className="mb-1 flex flex-wrap items-center justify-between gap-x-3 text-[13px] text-muted">
            <span>
              <ArgumentName name={argument.name} />
              {argument.failed && <span className="font-medium text-danger"> failed</span>}
            </span>
            <ArgumentBadges argument={argument} />
          </p>
          <ShownValue value={argument.value} />
        </div>
      ))}
      {(call.signers.length > 0 || call.reference || call.request !== null) && (
        <div className="px-3 py-2">
          <DescriptionList>
            {call.signers.length > 0 && (
              <Description term="Signed by">
                <Names of={call.signers} />
              </Description>
            )}
            {call.request !== null && (
              <Description term="Request">
                <Link href={`/approvals/${call.request}`}>Request {call.request}</Link>
              </Description>
            )}
            {call.reference && (
              <Description term="Outside reference">
                <ShownValue value={call.reference} />
              </Description>
            )}
          </DescriptionList>
        </div>
      )}
    </div>
  );
}
