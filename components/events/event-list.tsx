"use client";

import type { EventRow } from "../../gate-worker/audit/index.ts";
import { column } from "../list/columns.ts";
import type { List } from "../list/list.ts";
import { ListView } from "../list/list-view.tsx";
import { actorColumn, indexColumn, systemColumn, timeColumn } from "../list/shared-columns.tsx";
import { LabelBadge } from "../ui/label-badge.tsx";
import { EventPanel } from "./event-panel.tsx";
import { EventSummary } from "./event-summary.tsx";

const COLUMNS = [
  indexColumn<EventRow>(false),
  timeColumn<EventRow>(),
  column<EventRow>("Type", ({ type }) => <code className="text-muted">{type}</code>),
  column<EventRow>("What happened", (row) => <EventSummary row={row} />, { wide: true }),
  column<EventRow>("Label", ({ label }) => label && <LabelBadge label={label} />, { optional: true }),
  systemColumn<EventRow>(),
  actorColumn<EventRow>(false),
];

export function EventList({ list }: { list: List<"events"> }) {
  return (
    <ListView
      list={list}
      columns={COLUMNS}
      example="verdict:block -tool:read_invoice after:7d"
      whenEmpty="Events of the systems that you may read appear here."
      panel={(row) => <EventPanel key={row.index} row={row} />}
    />
  );
}
