import { LRUCache } from "lru-cache";
import type { Rows } from "../../../../flow/content/list.ts";
import { type Lists, RunContent } from "../../../../flow/examine/content.ts";
import { PolicyShelf } from "../../../../flow/governance/policy-shelf.ts";
import { adoptRules, type Governance, initialGovernance } from "../../../../flow/governance/state.ts";
import type { Json, JsonObject } from "../../../../flow/json.ts";
import { LIMITS } from "../../../../flow/limits.ts";
import { listCommitments } from "../../../../flow/replay/commitments.ts";
import { requireRules } from "../../../../flow/rules.ts";
import { evolve } from "../../../../flow/run/evolve.ts";
import { initialFamily } from "../../../../flow/run/state.ts";
import { measured } from "../content-limits.ts";
import { BYTES_PER_EVENT } from "../load-family.ts";
import type { GovernancePart, Setting, Supply } from "./job.ts";

/** Of content and events. Parsed content and indexes come on top. A larger family is kept too, but alone. */
const REPLICA_BYTES = 64 * 2 ** 20;

class FetchedContent extends RunContent {
  supply: Supply | undefined;
  bytes = 0;

  override add(commitment: string, content: Json): void {
    if (!super.has(commitment)) this.bytes += measured(content);
    super.add(commitment, content);
  }

  override remove(commitment: string): void {
    const held = super.lookUp(commitment);
    if (held !== undefined) this.bytes -= measured(held);
    super.remove(commitment);
  }

  override has(commitment: string): boolean {
    return super.has(commitment) || (this.supply?.has(commitment) ?? false);
  }

  protected override lookUp(commitment: string): Json | undefined {
    const fetched = super.has(commitment) ? undefined : this.supply?.content(commitment);
    if (fetched !== undefined) this.add(commitment, fetched);
    return super.lookUp(commitment);
  }
}

/** A thread's copy of a family, with the indexes that it has built. It fetches only the content that a rule looks at. */
export class Replica {
  readonly family = initialFamily();
  readonly content = new FetchedContent();
  readonly #shelf = new PolicyShelf();
  /** The new content of the last write that was examined. That write may yet be refused. */
  readonly #offered = new Set<string>();
  #events = 0;

  get bytes(): number {
    return this.content.bytes + this.#events * BYTES_PER_EVENT;
  }

  isAheadOf({ events }: Setting): boolean {
    return this.#events > events;
  }

  /** The content stays past the next `catchUp` only if an event names it by then. */
  offer(commitment: string, content: Json): void {
    this.content.add(commitment, content);
    this.#offered.add(commitment);
  }

  /** Returns the governance that goes with it. */
  catchUp(setting: Setting, supply: Supply): Governance {
    this.content.supply = supply;
    const governance = this.#restore(setting.governance, supply);
    while (this.#events < setting.events) {
      const { events, contents } = supply.events(this.#events);
      for (const [commitment, content] of contents) this.content.add(commitment, content);
      for (const event of events) evolve(governance, this.family, event);
      for (const commitment of events.flatMap(listCommitments)) this.#offered.delete(commitment);
      this.#events += events.length;
    }
    for (const commitment of this.#offered) this.content.remove(commitment);
    this.#offered.clear();
    return governance;
  }

  #restore({ adoptions, policies, ...part }: GovernancePart, supply: Supply): Governance {
    for (const [digest, version] of policies) {
      if (!this.#shelf.has(digest)) this.#shelf.add(digest, supply.policy(digest));
      this.#shelf.pin(digest, requireRules(version));
    }
    const governance: Governance = Object.assign(initialGovernance(this.#shelf), part);
    for (const { index, version } of adoptions) adoptRules(governance, index, requireRules(version));
    governance.rulesVersion = governance.rules.version;
    return governance;
  }
}

const replicas = new LRUCache<number, Replica>({ maxSize: REPLICA_BYTES });
const lists = new LRUCache<number, Rows>({ maxSize: 2 * LIMITS.listRows });

export function forgetAll(): void {
  replicas.clear();
  lists.clear();
}

/** Lends `use` the family's replica. One that `use` may change is made for it alone. */
export function withReplica<Result>(setting: Setting, mayChange: boolean, use: (replica: Replica) => Result): Result {
  if (mayChange) return use(new Replica());
  const held = replicas.get(setting.family);
  const replica = held && !held.isAheadOf(setting) ? held : new Replica();
  // A failure can leave it half caught up, so it is put back only afterwards.
  replicas.delete(setting.family);
  const result = use(replica);
  replicas.set(setting.family, replica, { size: Math.min(replica.bytes + 1, REPLICA_BYTES) });
  return result;
}

class FetchedLists extends Map<string, Rows> {
  readonly #numbers: Setting["lists"];
  readonly #supply: Supply;

  constructor(numbers: Setting["lists"], supply: Supply) {
    super();
    this.#numbers = numbers;
    this.#supply = supply;
  }

  override has(name: string): boolean {
    return this.#numbers.has(name);
  }

  override get(name: string): Rows | undefined {
    const number = this.#numbers.get(name);
    if (number !== undefined && !super.has(name)) this.set(name, lists.get(number) ?? this.#fetch(name, number));
    return super.get(name);
  }

  #fetch(name: string, number: number): Rows {
    const rows: JsonObject[] = [];
    for (let next = this.#supply.rows(name, 0); next.length > 0; next = this.#supply.rows(name, rows.length)) {
      rows.push(...next);
    }
    lists.set(number, rows, { size: rows.length + 1 });
    return rows;
  }
}

/** The lists in force. Each is fetched when a rule first looks at it, and kept with its indexes. */
export const fetchLists = (setting: Setting, supply: Supply): Lists => new FetchedLists(setting.lists, supply);
