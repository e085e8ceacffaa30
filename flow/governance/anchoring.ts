import type { Event } from "../events/event.ts";
import { unhandled } from "../events/event-types.ts";
import type { Governance } from "./state.ts";
import { governanceView } from "./view.ts";

export interface Anchoring {
  /** By name, those in force. */
  readonly anchors: Map<string, Event<"anchor.added">>;
  /** Every one that was ever added. Their receipts are evidence for good. */
  readonly history: Event<"anchor.added">[];
  /** The event that removed an anchor, by the one that added it. */
  readonly removals: Map<number, number>;
  /** Oldest first, both. */
  readonly anchorKeys: Event<"anchor-key.rotated">[];
  readonly logKeys: LogKeyEvent[];
  /** The numbers of the secret in force, and of the oldest that is accepted. */
  readonly secrets: { inForce: number; oldest: number };
}

/** An event that brought in a key to sign checkpoints. A successor's first key comes with no handover. */
export interface LogKeyEvent extends Pick<Event, "index" | "time"> {
  readonly body: { readonly vkey: string } | { readonly vkey: string; readonly handover: string };
}

export const anchoringView = governanceView(
  "anchoring",
  (): Anchoring => ({
    anchors: new Map(),
    history: [],
    removals: new Map(),
    anchorKeys: [],
    logKeys: [],
    secrets: { inForce: 1, oldest: 1 },
  }),
  ({ anchors, history, removals, anchorKeys, logKeys, secrets }, event) => {
    switch (event.type) {
      case "anchor.added":
        anchors.set(event.body.anchor, event);
        history.push(event);
        break;
      case "anchor.removed": {
        const added = anchors.get(event.body.anchor);
        if (added) removals.set(added.index, event.index);
        anchors.delete(event.body.anchor);
        break;
      }
      case "secret.rotated":
        secrets.inForce = event.body.secret;
        break;
      case "secret.retired":
        secrets.oldest = event.body.before;
        break;
      case "anchor-key.rotated":
        anchorKeys.push(event);
        break;
      case "log.started":
      case "log-key.rotated":
        logKeys.push(event);
        break;
      case "log.recovered":
        if (event.body.successor) logKeys.push({ ...event, body: event.body.successor });
        break;
      default:
        unhandled(event);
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
