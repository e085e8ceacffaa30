import type { Event, GovernanceEventType } from "../events/event.ts";
import type { Mode } from "../events/scalars.ts";
import type { Policy } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import { FIRST_RULES, type Rules } from "../rules.ts";
import { initialPeople, type People } from "./people.ts";
import type { PolicyShelf } from "./policy-shelf.ts";
import { NO_ROUTINE, type Routine } from "./routine.ts";

/** One version of a system's governed tree. Its version is its index. */
export type Tree = Event<"tree.changed">;

export interface System {
  readonly name: string;
  /** As its last event left it. Observing can end without one: see `modeAt`. */
  mode: Mode;
  /** The event that last changed its mode. */
  modeSet?: Event<"mode.set">;
  /** False only for a system that was created to observe, and has never enforced. */
  hasEnforced: boolean;
  /** Oldest first. */
  readonly trees: Tree[];
}

export interface Key {
  readonly created: Event<"key.created">;
  readonly rights: ReadonlySet<string>;
  revoked?: Event<"key.revoked">;
  /** Its own expiry, or the end of its overlap with the key that replaces it. */
  expires: string | undefined;
  replaced?: Event<"key.created">;
}

/** The fold of the governance stream. Every permission is read from here, and never from a table. */
export interface Governance extends People {
  /** The governance leaf in force, or -1 before the first. */
  index: number;
  origin: string;
  /** The version that the log has adopted. It is past that of `rules` only where a later release wrote the log. */
  rulesVersion: number;
  /** In force after the last event. For an earlier event, ask `rulesAt`. */
  rules: Rules;
  /** Oldest first. Each is in force after its index. */
  readonly adoptions: { readonly index: number; readonly rules: Rules }[];
  /** Those of the governance stream. */
  readonly events: Event<GovernanceEventType>[];
  routine: Routine;
  readonly policies: PolicyShelf;
  readonly systems: Map<string, System>;
  readonly keys: Map<string, Key>;
  readonly keysBySecret: Map<string, Key>;
  readonly settings: Map<string, Event<"setting.changed">>;
  readonly upstreams: Map<string, Event<"upstream.added">>;
}

export function initialGovernance(policies: PolicyShelf): Governance {
  return {
    index: -1,
    origin: "",
    rulesVersion: FIRST_RULES.version,
    rules: FIRST_RULES,
    adoptions: [],
    events: [],
    routine: NO_ROUTINE,
    policies,
    systems: new Map(),
    keys: new Map(),
    keysBySecret: new Map(),
    settings: new Map(),
    upstreams: new Map(),
    ...initialPeople(),
  };
}

export function adoptRules(governance: Governance, index: number, rules: Rules): void {
  governance.rules = rules;
  governance.adoptions.push({ index, rules });
}

/** The rules in force at an event. */
export function rulesAt({ adoptions }: Governance, at: number): Rules {
  return adoptions.findLast(({ index }) => index < at)?.rules ?? FIRST_RULES;
}

export function requireSystem(governance: Governance, name: string): System {
  const system = governance.systems.get(name);
  if (!system) throw new Refusal("not-found", `There is no system named "${name}".`);
  return system;
}

/** The tree in force at an event, or now. */
export function requireTree(governance: Governance, system: string, at = Number.POSITIVE_INFINITY): Tree {
  const tree = requireSystem(governance, system).trees.findLast(({ index }) => index < at);
  if (!tree) throw new Refusal("conflict", `System "${system}" has no policy.`);
  return tree;
}

export function requirePolicy(governance: Governance, system: string, at?: number): Policy {
  return governance.policies.policy(requireTree(governance, system, at).body.policy);
}

export const hasExpired = ({ expires }: Key, time: string): boolean => expires !== undefined && time >= expires;

/** Asked once of every command, whatever rights it needs. Any actor but an expired key passes. */
export function requireUnexpired(governance: Governance, actor: string, time: string): void {
  const key = governance.keys.get(actor);
  if (key && hasExpired(key, time)) throw new Refusal("unauthenticated", `This key expired at ${key.expires}.`);
}

export function requireRight(governance: Governance, actor: string, right: string): void {
  const key = governance.keys.get(actor);
  if (!key || key.revoked) throw new Refusal("unauthenticated", "This key is unknown or has been revoked.");
  if (!key.rights.has(right)) throw new Refusal("forbidden", `This key lacks the right "${right}".`);
}
