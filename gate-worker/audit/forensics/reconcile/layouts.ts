import { assumeEvent } from "../../../../flow/events/event.ts";
import type { Json } from "../../../../flow/json.ts";
import type { Recorder } from "../../../core/index.ts";
import type { Inquiry } from "../../queries/inquiry.ts";
import { loadNamer } from "../../queries/names.ts";
import type { Named } from "../../queries/rows.ts";
import { scopeToStanding } from "../../queries/scope.ts";
import { type Layout, layout } from "./request.ts";

const LAYOUTS_LOOKED_AT = 2000;

export interface Remembered {
  readonly layout: Layout;
  readonly by: Named;
  readonly time: string;
}

/** What this reader last confirmed for such columns, or else what an auditor whose events they can read did. */
export async function recallLayout(inquiry: Inquiry, header: string): Promise<Remembered | undefined> {
  const { services, index, reader, visible } = scopeToStanding(inquiry);
  const { log } = services;
  const leaves = await log.leaves(index.term("type", "layout.confirmed").ascending().slice(-LAYOUTS_LOOKED_AT));
  const fitting = leaves
    .map(assumeEvent)
    .flatMap((event) => (event.type === "layout.confirmed" && event.body.header === header ? event : []));
  const event =
    fitting.findLast(({ actor }) => actor === reader.id) ?? fitting.findLast((one) => visible.has(one.index));
  if (!event) return undefined;
  const openings = await log.content([{ at: event.index, commitment: event.body.layout }]);
  const { data } = layout.safeParse(openings.get(event.body.layout)?.content);
  return data && { layout: data, by: (await loadNamer(services, [event.actor]))(event.actor), time: event.time };
}

export function rememberLayout(recorder: Recorder, actor: string, header: string, confirmed: Layout): void {
  const content: Json = JSON.parse(JSON.stringify(confirmed));
  recorder.append("layout.confirmed", actor, { header, layout: recorder.commit(content) });
}
