import type { Event } from "../../../../flow/events/event.ts";
import { runOfStream } from "../../../../flow/events/streams.ts";
import { isRecord } from "../../../../flow/json.ts";
import { emptyTally, readShownContent, readTallies, valueNamed } from "../../../worker/index.ts";
import type { Inquiry } from "../inquiry.ts";
import type { RunRow } from "../rows.ts";
import { loadFrame, ofType } from "./frame.ts";

const idOf = ({ stream }: Event): string => runOfStream(stream) ?? "";

export async function runRows(inquiry: Inquiry, asked: readonly Event[]): Promise<RunRow[]> {
  const { services } = inquiry;
  const { events, row, via, person, clearance } = await loadFrame(inquiry, ofType(asked, "run.opened"));
  const [tallies, itemsOf] = await Promise.all([
    readTallies(services, events.map(idOf)),
    readShownContent(services, events, clearance),
  ]);
  return events.map((event) => {
    const { opened: _, ...tally } = tallies.get(idOf(event)) ?? emptyTally(idOf(event), event.index);
    const details = valueNamed(itemsOf(event), "details") ?? { state: "erased" };
    const { title = null, model } = details.state === "shown" && isRecord(details.content) ? details.content : {};
    return Object.assign(row(event), {
      parent: event.body.parent ?? null,
      ...tally,
      title: details.state === "shown" ? { state: details.state, content: title } : details,
      model: typeof model === "string" ? model : null,
      person: person(event),
      via: via(event),
    });
  });
}
