import type { ANCHORING_GOVERNANCE_EVENTS } from "../events/anchoring.ts";
import { CONSOLE } from "../events/scalars.ts";
import { Refusal } from "../refusal.ts";
import { anchoringView } from "./anchoring.ts";
import type { Permits } from "./authority.ts";

/** These choose the hosts that the server contacts, or touch its key folder, so no role is enough. */
function requireConsole({ actor }: { readonly actor: string }): void {
  if (actor !== CONSOLE) throw new Refusal("forbidden", "Only the console changes anchors and the log's keys.");
}

export const ANCHORING_PERMITS: Permits<keyof typeof ANCHORING_GOVERNANCE_EVENTS> = {
  "anchor.added"(governance, event) {
    requireConsole(event);
    const { anchor, everySeconds, deadlineSeconds } = event.body;
    if (anchoringView(governance).anchors.has(anchor)) {
      throw new Refusal("conflict", `There is an anchor named "${anchor}" already. Remove it first.`);
    }
    if (everySeconds !== null && deadlineSeconds <= everySeconds) {
      throw new Refusal("invalid", "An anchor's deadline must be longer than the time between its checkpoints.");
    }
  },

  "anchor.removed"(governance, event) {
    requireConsole(event);
    if (!anchoringView(governance).anchors.has(event.body.anchor)) {
      throw new Refusal("not-found", `There is no anchor named "${event.body.anchor}".`);
    }
  },

  "anchor-key.rotated": (_governance, event) => requireConsole(event),
  "log-key.rotated": (_governance, event) => requireConsole(event),

  "secret.rotated"(governance, event) {
    requireConsole(event);
    if (event.body.secret <= anchoringView(governance).secrets.inForce) {
      throw new Refusal("conflict", `Secret ${event.body.secret} has been used already.`);
    }
  },

  "secret.retired"(governance, event) {
    requireConsole(event);
    if (event.body.before > anchoringView(governance).secrets.inForce) {
      throw new Refusal("conflict", "The secret in force cannot be retired.");
    }
  },
};
