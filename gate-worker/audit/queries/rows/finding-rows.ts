import type { Event } from "../../../../flow/events/event.ts";
import { extended } from "../../../../flow/extended.ts";
import { titleOfFinding } from "../../../worker/findings/titles.ts";
import { followersOf } from "../../../worker/projections/links.ts";
import { contentOf, valueNamed } from "../../../worker/content.ts";
import type { Inquiry } from "../inquiry.ts";
import type { FindingRow, NoteRow } from "../rows.ts";
import { frameOf, ofType } from "./frame.ts";

export async function noteRows(
  inquiry: Inquiry,
  asked: readonly Event<"note.added" | "finding.acknowledged">[],
): Promise<NoteRow[]> {
  const { events, name, clearance } = await frameOf(inquiry, asked);
  const itemsOf = await contentOf(inquiry.services, events, clearance);
  return events.map((event) => ({
    index: event.index,
    time: event.time,
    author: name(event.actor),
    note: valueNamed(itemsOf(event), "note") ?? { state: "erased" },
  }));
}

export async function findingRows(inquiry: Inquiry, asked: readonly Event[]): Promise<FindingRow[]> {
  const { events, row, name } = await frameOf(inquiry, ofType(asked, "finding.raised"));
  const indexes = events.map(({ index }) => index);
  const acknowledgementsOf = await followersOf(
    inquiry.services,
    indexes,
    ["finding.acknowledged"],
    inquiry.coverage.size,
  );
  const notes = await noteRows(inquiry, indexes.flatMap(acknowledgementsOf));
  return events.map((event) => {
    const { id, rule, severity, detail, principal } = event.body;
    const [acknowledgement] = acknowledgementsOf(event.index);
    return extended(row(event), {
      id,
      rule,
      title: titleOfFinding(rule),
      severity,
      detail,
      principal: principal ? name(principal) : null,
      events: event.body.events,
      acknowledged: notes.find(({ index }) => index === acknowledgement?.index) ?? null,
    });
  });
}
