import { CONSOLE } from "../events/scalars.ts";
import type { SYSTEM_EVENTS } from "../events/system.ts";
import { Refusal } from "../refusal.ts";
import { requireRules } from "../rules.ts";
import { type Permits, type Proposed, requireRole } from "./authority.ts";
import { requireStatedTime } from "./modes.ts";
import { requireReviewed } from "./recovery.ts";
import { type Governance, requireSystem } from "./state.ts";
import { mayReceiveKey } from "./upstreams.ts";

function requireSoundLifetime(
  governance: Governance,
  { body: { expires, replaces }, time }: Proposed<"key.created">,
): void {
  if ((expires ?? replaces) !== undefined && !governance.rules.keysExpire) {
    throw new Refusal("conflict", "Under the ledger's version of the rules, keys do not expire.");
  }
  if (expires !== undefined && expires <= time) throw new Refusal("invalid", "A key's expiry must be in the future.");
  if (!replaces) return;
  const old = governance.keys.get(replaces.key);
  if (!old) throw new Refusal("not-found", "There is no such key.");
  if (old.revoked) throw new Refusal("conflict", "This key is revoked. Create a new one.");
  if (old.replaced) throw new Refusal("conflict", `This key has been replaced already, by ${old.replaced.body.key}.`);
  if (replaces.until < time) throw new Refusal("invalid", "An overlap cannot end in the past.");
}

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
    // A new end for observing is a change too.
    const isSame = mode === current && event.body.until === undefined;
    if (from !== current || isSame) throw new Refusal("conflict", `The mode of "${system}" is ${current}.`);
    requireStatedTime(governance, event);
    if (mode !== "stopped") requireReviewed(governance);
  },

  "key.created"(governance, event) {
    const { key, secret, rights } = event.body;
    requireRole(governance, event, ["admin"]);
    if (governance.keys.has(key) || governance.keysBySecret.has(secret)) {
      throw new Refusal("conflict", "This key exists already.");
    }
    requireSoundLifetime(governance, event);
    for (const right of rights) {
      if (right.startsWith("gate:")) requireSystem(governance, right.slice("gate:".length));
      if (!right.startsWith("feed:")) continue;
      if (!governance.rules.listFeeds) throw new Refusal("conflict", "The ledger's version of the rules has no feeds.");
      requireSystem(governance, right.slice("feed:".length, right.indexOf("/")));
    }
  },

  "upstream.added"(governance, event) {
    const { upstream, url, keyVariable } = event.body;
    requireRole(governance, event, ["admin"]);
    if (!governance.rules.modelGateway) {
      throw new Refusal("conflict", "The ledger's version of the rules has no model gateway.");
    }
    if (governance.upstreams.has(upstream)) {
      throw new Refusal("conflict", `There is an upstream named "${upstream}" already. Remove it first.`);
    }
    if (event.actor !== CONSOLE && keyVariable !== undefined && !mayReceiveKey(governance, url, keyVariable)) {
      throw new Refusal(
        "forbidden",
        `The key in ${keyVariable} would be sent to this host. Only the console can allow that, with: flowledger upstream add`,
      );
    }
  },

  "upstream.removed"(governance, event) {
    requireRole(governance, event, ["admin"]);
    if (!governance.upstreams.has(event.body.upstream)) {
      throw new Refusal("not-found", `There is no upstream named "${event.body.upstream}".`);
    }
  },

  "key.revoked"(governance, event) {
    requireRole(governance, event, ["admin"]);
    const key = governance.keys.get(event.body.key);
    if (!key) throw new Refusal("not-found", "There is no such key.");
    if (key.revoked) throw new Refusal("conflict", "This key is revoked already.");
  },
};
