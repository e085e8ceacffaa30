import type { Event } from "../../../../flow/events/event.ts";
import { runOfStream } from "../../../../flow/events/streams.ts";
import { type Integrity, integrityOf, type Label } from "../../../../flow/label.ts";
import type { Graph } from "./node.ts";

/** How a run stood just after one event. */
export interface LabelState {
  /** Of the run or child that the event belongs to. Null while its model has read nothing. */
  readonly context: Label | null;
  /** The values of the run and its children so far. */
  readonly values: Readonly<Record<Integrity, number>>;
  readonly bitsSpent: number;
  /** The part of them that chose among the rows of trusted lists. */
  readonly listBitsSpent: number;
}

export function listLabelStates(events: readonly Event[], graph: Graph): LabelState[] {
  const contexts = new Map<string | undefined, Label | null>();
  let values = { untrusted: 0, endorsed: 0, trusted: 0 };
  let [bitsSpent, listBitsSpent] = [0, 0];
  return events.map(({ index, stream, type, body }) => {
    const run = runOfStream(stream);
    if (type === "run.forked") contexts.set(body.child, contexts.get(run) ?? null);
    if ("link" in body && body.link) contexts.set(run, body.link.label);
    if (type === "declassified" && body.channel.name === "typed") {
      bitsSpent += body.channel.bits;
      listBitsSpent += body.channel.listBits ?? 0;
    }
    const made = graph.get(String(index));
    if (made?.kind === "source" || made?.kind === "value") {
      const integrity = integrityOf(made.label);
      values = { ...values, [integrity]: values[integrity] + 1 };
    }
    return { context: contexts.get(run) ?? null, values, bitsSpent, listBitsSpent };
  });
}
