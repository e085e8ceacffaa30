import { counted, formatCount, listed } from "../../flow/wording.ts";
import type { Precedent, RequestView, ValueView } from "../../gate-worker/approvals/index.ts";
import { Link } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { principalName } from "../ui/principal-link.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { BrowserKeyBadge } from "../ui/verdict-badge.tsx";

const LISTED_OF_EACH = 2;

function Line({ view, precedent }: { view: RequestView; precedent: Precedent }) {
  const { opened, signatures, outcome } = precedent;
  const deciding = outcome === "approved" ? signatures : signatures.slice(-1);
  const last = signatures.at(-1) ?? opened;
  const reason = view.content?.notes[last.index];
  return (
    <li>
      <Link href={`/approvals/${opened.index}`}>Request {opened.index}</Link>, {outcome} by{" "}
      <Untrusted>{listed(deciding.map(({ actor }) => principalName(actor, view.names[actor])))}</Untrusted> on{" "}
      <Time value={last.time} precision="day" />
      {reason !== undefined && outcome !== "approved" && (
        <>
          :{" "}
          <q>
            <Untrusted>{reason}</Untrusted>
          </q>
        </>
      )}{" "}
      {deciding.some(({ body }) => body.browserKey) && <BrowserKeyBadge />}
    </li>
  );
}

function Lines({ view, precedents }: { view: RequestView; precedents: readonly Precedent[] }) {
  return (
    <ul className="text-[13px]">
      {precedents.slice(0, LISTED_OF_EACH).map((precedent) => (
        <Line key={precedent.opened.index} view={view} precedent={precedent} />
      ))}
      {precedents.length > LISTED_OF_EACH && <li>and {formatCount(precedents.length - LISTED_OF_EACH)} earlier</li>}
    </ul>
  );
}

/** What people decided of the same value in other requests. */
export function Precedents({ view, value }: { view: RequestView; value: ValueView }) {
  if (!view.content) return null;
  const { found, compared, total } = view.content.precedents;
  const same = found.filter((precedent) => precedent.argument === value.name);
  const refused = same.filter(({ outcome }) => outcome !== "approved");
  const approved = same.filter(({ outcome }) => outcome === "approved");
  const isPartial = compared < total;
  return (
    <>
      {refused.length > 0 && (
        <Notice tone="danger" title={`This value was turned down in ${counted(refused.length, "other request")}`}>
          <Lines view={view} precedents={refused} />
        </Notice>
      )}
      {approved.length > 0 && (
        <Notice title={`This value was approved in ${counted(approved.length, "other request")}`}>
          <Lines view={view} precedents={approved} />
        </Notice>
      )}
      {((same.length === 0 && value.form !== "prose") || isPartial) && (
        <p className="text-[13px] text-muted">
          {isPartial
            ? `Compared with ${formatCount(compared)} of ${counted(total, "other request")}; the rest are too old, erased or lost.`
            : "Not approved or rejected in any other request."}
        </p>
      )}
    </>
  );
}
