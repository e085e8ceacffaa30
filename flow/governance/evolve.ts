import type { Event, GovernanceEventType } from "../events/event.ts";
import { type EventFor, isFor, unhandled } from "../events/event-types.ts";
import { ROUTINE } from "../events/streams.ts";
import { findRules } from "../rules.ts";
import { evolvePeople } from "./people.ts";
import { evolveRoutine } from "./routine.ts";
import { adoptRules, type Governance, hasExpired } from "./state.ts";

/** Versions only rise, so a forged adoption cannot bring back rules that were found too weak. */
function adopt(governance: Governance, index: number, version: number): void {
  if (version <= governance.rulesVersion) return;
  governance.rulesVersion = version;
  const rules = findRules(version);
  if (rules) adoptRules(governance, index, rules);
}

/** Folds one governance event into the state, in place. The other folds are views, which catch up when asked. */
export function evolveGovernance(governance: Governance, event: Event<GovernanceEventType>): void {
  if (isFor("routine", event)) governance.routine = evolveRoutine(governance.routine, event);
  if (event.stream === ROUTINE) return;
  governance.index = event.index;
  governance.events.push(event);
  if (isFor("systems", event)) evolveSystems(governance, event);
  if (isFor("people", event)) evolvePeople(governance, event);
}

function evolveSystems(governance: Governance, event: EventFor<"systems">): void {
  switch (event.type) {
    case "log.started":
      governance.origin = event.body.origin;
      adopt(governance, event.index, event.body.rules ?? 1);
      break;
    case "rules.adopted":
      adopt(governance, event.index, event.body.version);
      break;
    case "log.recovered":
      // Signed statements name the log, so none that was made for a lost event can serve at its index again.
      governance.origin = event.body.successor?.origin ?? governance.origin;
      break;
    case "system.created": {
      const { system: name, mode } = event.body;
      governance.systems.set(name, { name, mode, hasEnforced: mode !== "observe", trees: [] });
      break;
    }
    case "mode.set": {
      const system = governance.systems.get(event.body.system);
      if (!system) break;
      system.mode = event.body.mode;
      system.modeSet = event;
      system.hasEnforced ||= system.mode === "enforce";
      break;
    }
    case "tree.changed":
      governance.systems.get(event.body.system)?.trees.push(event);
      governance.policies.pin(event.body.policy, governance.rules);
      break;
    case "setting.changed":
      governance.settings.set(event.body.name, event);
      break;
    case "key.created": {
      const { rights, expires, replaces } = event.body;
      const key = { created: event, rights: new Set(rights), expires };
      const old = replaces && governance.keys.get(replaces.key);
      if (old)
        Object.assign(old, {
          replaced: event,
          expires: hasExpired(old, replaces.until) ? old.expires : replaces.until,
        });
      governance.keys.set(event.body.key, key);
      governance.keysBySecret.set(event.body.secret, key);
      break;
    }
    case "key.revoked": {
      const key = governance.keys.get(event.body.key);
      if (key) key.revoked = event;
      break;
    }
    case "upstream.added":
      governance.upstreams.set(event.body.upstream, event);
      break;
    case "upstream.removed":
      governance.upstreams.delete(event.body.upstream);
      break;
    default:
      unhandled(event);
  }
}
