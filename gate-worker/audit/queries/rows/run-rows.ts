import type { Event } from "../../../../flow/events/event.ts";
import { runOfStream } from "../../../../flow/events/streams.ts";
import { extended } from "../../../../flow/extended.ts";
import { isRecord } from "../../../../flow/json.ts";
import { emptyTally, talliesOf } from "../../../worker/projections/run-tallies.ts";
import { contentOf, valueNamed } from "../../../worker/content.ts";
import type { Inquiry } from "../inquiry.ts";
import type { RunRow } from "../rows.ts";
import { frameOf, ofType } from "./frame.ts";

const idOf = ({ stream }: Event): string => runOfStream(stream) ?? "";

export async function runRows(inquiry: Inquiry, asked: readonly Event[]): Promise<RunRow[]> {
  const { services } = inquiry;
  const { events, row, via, person, clearance } = await frameOf(inquiry, ofType(asked, "run.opened"));
  const [tallies, itemsOf] = await Promise.all([
    talliesOf(services, events.map(idOf)),
    contentOf(services, events, clearance),
  ]);
  return events.map((event) => {
    const { opened: _, ...tally } = tallies.get(idOf(event)) ?? emptyTally(idOf(event), event.index);
    const details = valueNamed(itemsOf(event), "details") ?? { state: "erased" };
    const { title = null, model } = details.state === "shown" && isRecord(details.content) ? details.content : {};
    return extended(row(event), {
      parent: event.body.parent ?? null,
      ...tally,
      title: details.state === "shown" ? { state: details.state, content: title } : details,
      model: typeof model === "string" ? model : null,
      person: person(event),
      via: via(event),
    });
  });
}
