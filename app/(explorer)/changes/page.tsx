import { ChangeTable } from "../../../components/change/change-table.tsx";
import { EventLines } from "../../../components/change/event-lines.tsx";
import { Card } from "../../../components/ui/card.tsx";
import { Link } from "../../../components/ui/link.tsx";
import { PageHeader } from "../../../components/ui/page-header.tsx";
import { Empty } from "../../../components/ui/states.tsx";
import { ROLES } from "../../../flow/events/people.ts";
import { counted } from "../../../flow/wording.ts";
import { createReader, listView } from "../../../gate-worker/audit/index.ts";
import { listProposals } from "../../../gate-worker/change/index.ts";
import { holdsRole } from "../../../gate-worker/governance/index.ts";
import { requireReviewer } from "./reviewer.ts";

export const metadata = { title: "Changes" };

const REFUSALS = "type:change.refused";

export default async function ChangesPage() {
  const { services, viewer, reader } = await requireReviewer();
  const rows = await listProposals(services, reader);
  const [open, ended] = [
    rows.filter(({ status }) => status === "open"),
    rows.filter(({ status }) => status !== "open"),
  ];
  const refused =
    holdsRole(viewer, ROLES) &&
    (await listView(services, createReader(services, viewer.person), "events", { query: REFUSALS }, { limit: 5 }));

  return (
    <>
      <PageHeader
        name="Changes"
        title={
          open.length === 0
            ? "No change waits for a signature."
            : `${counted(open.length, "change waits", "changes wait")} for signatures.`
        }
      >
        Agents and people propose changes to a policy, a list, a prompt or a skill. Only signatures apply one.
      </PageHeader>
      <Card title="Open" flush>
        {open.length > 0 ? (
          <ChangeTable label="Open changes" rows={open} />
        ) : (
          <Empty title="Nothing is proposed">
            Edit a file under Policies, or run <code>flowledger refine</code> to have the ledger suggest changes.
          </Empty>
        )}
      </Card>
      {ended.length > 0 && (
        <Card title="Earlier" flush>
          <ChangeTable label="Earlier changes" rows={ended} />
        </Card>
      )}
      {refused && refused.total > 0 && (
        <Card
          title="Refused"
          description="These never reached a reviewer. Many from one key mean that it is looking for a gap."
          actions={
            <Link href={`/events?${new URLSearchParams({ q: REFUSALS })}`} className="link">
              All {counted(refused.total, "refusal")}
            </Link>
          }
          flush
        >
          <EventLines rows={refused.rows} />
        </Card>
      )}
    </>
  );
}
