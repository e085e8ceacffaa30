import type { CHANGE_GOVERNANCE_EVENTS } from "../events/change.ts";
import { CONSOLE } from "../events/scalars.ts";
import { Refusal } from "../refusal.ts";
import { type Permits, requireRole } from "./authority.ts";
import { systemOf } from "./state.ts";

export const CHANGE_PERMITS: Permits<keyof typeof CHANGE_GOVERNANCE_EVENTS | "tree.changed" | "setting.changed"> = {
  "tree.changed"(governance, { actor, body }) {
    if (actor !== CONSOLE) throw new Refusal("forbidden", "Only the console can load a governed tree.");
    const current = systemOf(governance, body.system).trees.at(-1)?.index ?? null;
    if (body.base !== current) throw new Refusal("conflict", `The governed tree has moved on to version ${current}.`);
  },

  "setting.changed": (governance, event) => requireRole(governance, event, ["admin"]),
};
