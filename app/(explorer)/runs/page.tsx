import { countIn, describeListSize, ListHeader } from "../../../components/list/list-header.tsx";
import { RunList } from "../../../components/run/run-list.tsx";
import { formatCount } from "../../../flow/wording.ts";
import { loadList } from "../../list/load-list.ts";
import type { PageProps } from "../../parameters.ts";
import { requireReader } from "../../reader.ts";

export const metadata = { title: "Runs" };

export default async function RunsPage({ searchParams }: PageProps) {
  const list = await loadList(await requireReader(), "runs", await searchParams);
  const blocked = countIn(list, "has", "block");
  const title = `Agents opened ${describeListSize(list)}${blocked ? `, and ${formatCount(blocked)} had a block` : ""}.`;
  return (
    <>
      <ListHeader list={list} name="Runs" title={title}>
        Open one for its conversation, its provenance graph, and the labels and policy at any moment.
      </ListHeader>
      <RunList list={list} />
    </>
  );
}
