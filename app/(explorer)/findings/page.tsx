import { FindingList } from "../../../components/findings/finding-list.tsx";
import type { List } from "../../../components/list/list.ts";
import { countIn, describeListSize, ListHeader } from "../../../components/list/list-header.tsx";
import { formatCount } from "../../../flow/wording.ts";
import { holdsRole } from "../../../gate-worker/governance/index.ts";
import { loadList } from "../../list/load-list.ts";
import type { PageProps } from "../../parameters.ts";
import { AUDITING_ROLES, requireReader } from "../../reader.ts";
import { acknowledge } from "./actions.ts";

export const metadata = { title: "Findings" };

function headlineOf(list: List): string {
  const open = countIn(list, "status", "open");
  if (open === undefined || list.answer?.page.total === 0) return `The worker has raised ${describeListSize(list)}.`;
  return `The worker has raised ${describeListSize(list)}, and ${open === 0 ? "none" : formatCount(open)} ${open > 1 ? "are" : "is"} still open.`;
}

export default async function FindingsPage({ searchParams }: PageProps) {
  const reading = await requireReader();
  const list = await loadList(reading, "findings", await searchParams);
  return (
    <>
      <ListHeader list={list} name="Findings" title={headlineOf(list)}>
        Fixed rules raise them from the ledger. An acknowledged finding stays on the record.
      </ListHeader>
      <FindingList list={list} acknowledge={holdsRole(reading.viewer, AUDITING_ROLES) ? acknowledge : undefined} />
    </>
  );
}
