import type { Event } from "../events/event.ts";
import type { Governance } from "./state.ts";
import { governanceView } from "./view.ts";

export interface Anchoring {
  /** By name, those in force. */
  readonly anchors: Map<string, Event<"anchor.added">>;
  /** Every one that was ever added. Their receipts are evidence for good. */
  readonly history: Event<"anchor.added">[];
  /** Oldest first, both. */
  readonly anchorKeys: Event<"anchor-key.rotated">[];
  readonly logKeys: LogKeyEvent[];
}

/** An event that brought in a key to sign checkpoints. A successor's first key comes with no handover. */
export interface LogKeyEvent extends Pick<Event, "index" | "time"> {
  readonly body: { readonly vkey: string } | { readonly vkey: string; readonly handover: string };
}

export const anchoringView = governanceView<Anchoring>(
  () => ({ anchors: new Map(), history: [], anchorKeys: [], logKeys: [] }),
  (anchoring, event) => {
    if (event.type === "anchor.added") {
      anchoring.anchors.set(event.body.anchor, event);
      anchoring.history.push(event);
    }
    if (event.type === "anchor.removed") anchoring.anchors.delete(event.body.anchor);
    if (event.type === "anchor-key.rotated") anchoring.anchorKeys.push(event);
    if (event.type === "log.started" || event.type === "log-key.rotated") anchoring.logKeys.push(event);
    if (event.type === "log.recovered" && event.body.successor) {
      anchoring.logKeys.push({ ...event, body: event.body.successor });
    }
  },
);

export const WITNESS_QUORUM = "witnessQuorum";

/** How many witnesses must cosign: all of them, unless the setting asks for fewer. */
export function witnessQuorum(governance: Governance): number {
  const witnesses = [...anchoringView(governance).anchors.values()].filter(({ body }) => body.kind === "witness");
  const set = governance.settings.get(WITNESS_QUORUM)?.body.value;
  return typeof set === "number" && set >= 1 ? Math.min(set, witnesses.length) : witnesses.length;
}
