import { CONSOLE } from "../events/scalars.ts";
import type { SYSTEM_EVENTS } from "../events/system.ts";
import { Refusal } from "../refusal.ts";
import { requireRules } from "../rules.ts";
import { type Permits, requireRole } from "./authority.ts";
import { requireReviewed } from "./recovery.ts";
import { requireSystem } from "./state.ts";

export const SYSTEM_PERMITS: Permits<Exclude<keyof typeof SYSTEM_EVENTS, "tree.changed" | "setting.changed">> = {
  "log.started"(governance, { actor, body }) {
    if (governance.index >= 0 || actor !== CONSOLE) throw new Refusal("conflict", "The log has started already.");
    requireRules(body.rules ?? 1);
  },

  "rules.adopted"({ index, rulesVersion }, { actor, body }) {
    if (index < 0 || actor !== CONSOLE) throw new Refusal("forbidden", "Only the console of a log adopts rules.");
    if (body.from !== rulesVersion || body.version <= rulesVersion) {
      throw new Refusal("conflict", `Version ${rulesVersion} of the rules is in force, and versions only rise.`);
    }
    requireRules(body.version);
  },

  "system.created"(governance, event) {
    requireRole(governance, event, ["admin"]);
    if (governance.systems.has(event.body.system)) {
      throw new Refusal("conflict", `There is a system named "${event.body.system}" already.`);
    }
    if (event.body.mode !== "stopped") requireReviewed(governance);
  },

  "mode.set"(governance, event) {
    const { system, from, mode } = event.body;
    requireRole(governance, event, ["operator"], system);
    const current = requireSystem(governance, system).mode;
    if (from !== current || mode === current) throw new Refusal("conflict", `The mode of "${system}" is ${current}.`);
    if (mode !== "stopped") requireReviewed(governance);
  },

  "key.created"(governance, event) {
    const { key, secret, rights } = event.body;
    requireRole(governance, event, ["admin"]);
    if (governance.keys.has(key) || governance.keysBySecret.has(secret)) {
      throw new Refusal("conflict", "This key exists already.");
    }
    for (const right of rights) {
      if (right.startsWith("gate:")) requireSystem(governance, right.slice("gate:".length));
      if (!right.startsWith("feed:")) continue;
      if (!governance.rules.listFeeds) throw new Refusal("conflict", "The ledger's version of the rules has no feeds.");
      requireSystem(governance, right.slice("feed:".length, right.indexOf("/")));
    }
  },

  "key.revoked"(governance, event) {
    requireRole(governance, event, ["admin"]);
    const key = governance.keys.get(event.body.key);
    if (!key) throw new Refusal("not-found", "There is no such key.");
    if (key.revoked) throw new Refusal("conflict", "This key is revoked already.");
  },
};
