import { type Governance, requireSystem } from "../../../../flow/governance/state.ts";
import type { Json } from "../../../../flow/json.ts";
import { LIMITS } from "../../../../flow/limits.ts";
import { listCommitments } from "../../../../flow/replay/commitments.ts";
import type { Scope } from "../../../../flow/run/scope.ts";
import { runAndAncestors } from "../../../../flow/run/state.ts";
import { isSmall } from "../allowance.ts";
import type { LiveFamily } from "../load-family.ts";
import type { SessionState } from "../session.ts";
import type { GovernancePart, Setting, Supply } from "./job.ts";

/** Each takes the gate's thread about a millisecond to copy. */
const EVENTS_PER_ANSWER = 64;
const ROWS_PER_ANSWER = 1000;
const SMALL_CONTENT = 512;

const numbers = new WeakMap<object, number>();
let numbered = 0;

/** A family that is loaded again, as after an erasure, is another object, and so a thread starts afresh with it. */
function number(thing: object): number {
  if (!numbers.has(thing)) numbers.set(thing, ++numbered);
  return numbers.get(thing) ?? 0;
}

function copyPart(governance: Governance, { system: name, actor, run }: Scope): GovernancePart {
  const [system, key] = [requireSystem(governance, name), governance.keys.get(actor)];
  const opened = runAndAncestors(run).at(-1)?.opened.index ?? 0;
  const trees = system.trees.slice(
    Math.max(
      system.trees.findLastIndex(({ index }) => index < opened),
      0,
    ),
  );
  return {
    index: governance.index,
    settings: new Map(governance.settings),
    systems: new Map([[name, { ...system, trees }]]),
    keys: new Map(key && [[actor, { ...key }]]),
    adoptions: governance.adoptions.map(({ index, rules }) => ({ index, version: rules.version })),
    policies: new Map(trees.map(({ body }) => [body.policy, governance.policies.rules(body.policy).version])),
  };
}

export type Supplier = Pick<LiveFamily, "history" | "content" | "contentBytes">;

/** The head as a thread needs it. Call it at the head: what it returns stays true when the head moves on. */
export function describeHead(
  { governance, live, lists }: Pick<SessionState, "governance" | "lists"> & { readonly live: Supplier },
  scope: Scope,
) {
  const { history, content } = live;
  const setting: Setting = {
    family: number(live),
    events: history.length,
    room: LIMITS.contentPerRun - live.contentBytes,
    governance: copyPart(governance, scope),
    lists: new Map([...lists].map(([name, rows]) => [name, number(rows)])),
    actor: scope.actor,
    time: scope.time,
  };
  const supply: Supply = {
    events(from) {
      const events = history.slice(from, Math.min(from + EVENTS_PER_ANSWER, setting.events));
      const contents = new Map<string, Json>();
      for (const commitment of events.flatMap(listCommitments)) {
        const held = content.find(commitment);
        if (held !== undefined && isSmall(held, SMALL_CONTENT)) contents.set(commitment, held);
      }
      return { events, contents };
    },
    has: (commitment) => content.has(commitment),
    content: (commitment) => content.find(commitment),
    rows: (list, from) => lists.get(list)?.slice(from, from + ROWS_PER_ANSWER) ?? [],
    policy: (digest) => governance.policies.text(digest),
  };
  return { setting, supply };
}

export type Head = ReturnType<typeof describeHead>;
