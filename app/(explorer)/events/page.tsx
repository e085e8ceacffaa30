import { EventList } from "../../../components/events/event-list.tsx";
import { describeListSize, ListHeader } from "../../../components/list/list-header.tsx";
import { loadList } from "../../list/load-list.ts";
import type { PageProps } from "../../parameters.ts";
import { requireReader } from "../../reader.ts";

export const metadata = { title: "Events" };

export default async function EventsPage({ searchParams }: PageProps) {
  const reading = await requireReader();
  const list = await loadList(reading, "events", await searchParams);
  const ofWhich = reading.reader.systems === "all" ? "" : " for your systems";
  return (
    <>
      <ListHeader list={list} name="Events" title={`The ledger holds ${describeListSize(list)}${ofWhich}.`} />
      <EventList list={list} />
    </>
  );
}
