import { readRoutine } from "../../../evidence/pack/routine.ts";
import { assumeEvent, type Event, type GovernanceEventType, isGovernanceEvent } from "../../../flow/events/event.ts";
import { CHECKS, GOVERNANCE, OPERATIONS, ROUTINE, rootRunId, runOfStream } from "../../../flow/events/streams.ts";
import { evolveGovernance } from "../../../flow/governance/evolve.ts";
import { PolicyShelf } from "../../../flow/governance/policy-shelf.ts";
import { type Governance, initialGovernance } from "../../../flow/governance/state.ts";
import type { Entry, Leaf } from "../../../ledger/format/leaf.ts";
import type { Decider, LogReader } from "../../../ledger/log.ts";
import { Changes } from "../tallies/changes.ts";
import type { Tallies } from "../tallies/tallies.ts";
import { FamilyCache } from "./family-cache.ts";
import { ListsInForce } from "./lists-in-force.ts";

/** Fetches the policy texts that these events put in force, which folding them needs. */
export async function shelvePolicies(log: LogReader, shelf: PolicyShelf, events: readonly Event[]): Promise<void> {
  for (const { type, body } of events) {
    if (type === "tree.changed" && !shelf.has(body.policy)) shelf.add(body.policy, await log.text(body.policy));
  }
}

export const STREAM_RULES: Pick<Decider, "pins" | "ends"> = {
  pins: (stream) =>
    stream === GOVERNANCE ||
    stream === ROUTINE ||
    stream === OPERATIONS ||
    stream === CHECKS ||
    runOfStream(stream) !== undefined,
  ends: (entry: Entry) => entry.type === "run.closed",
};

/** The state that writes are decided against, kept in step with the log. */
export class HeadState implements Decider {
  readonly pins = STREAM_RULES.pins;
  readonly ends = STREAM_RULES.ends;
  readonly #shelf = new PolicyShelf();
  /** Only what is durable. Everything but a write reads this one. */
  readonly committed = initialGovernance(this.#shelf);
  /** With the events of the batch that is being decided. */
  governance = initialGovernance(this.#shelf);
  readonly families = new FamilyCache();
  readonly lists = new ListsInForce();
  /** Set once the log is open. Without them, a call that a limit or a `once` counts is refused. */
  tallies: Tallies | undefined;
  #log: LogReader | undefined;

  async follow(log: LogReader): Promise<void> {
    this.#log = log;
    const leaves = [...(await log.stream(GOVERNANCE)), ...(await readRoutine(log))];
    await this.caughtUp(leaves);
    this.#committed(leaves);
    log.subscribe((committed) => this.#committed(committed));
  }

  async caughtUp(leaves: readonly Leaf[]): Promise<void> {
    const events = leaves.map(assumeEvent);
    if (this.#log) await shelvePolicies(this.#log, this.#shelf, events);
    for (const event of events) {
      const run = runOfStream(event.stream);
      if (run !== undefined) this.families.drop(rootRunId(run));
      else if (isGovernanceEvent(event)) foldOnce(this.governance, event);
      if (event.type === "content.erased") this.#forgetErased(event);
    }
  }

  async rolledBack(): Promise<void> {
    this.families.rolledBack();
    if (this.tallies) this.tallies.pending = new Changes();
    this.governance.routine = this.committed.routine;
    if (this.governance.index === this.committed.index) return;
    this.rewind(this.committed.events);
    this.forgetContent();
  }

  close(): Promise<void> | undefined {
    return this.tallies?.close();
  }

  /** Puts governance back to the fold of these events, all but its routine part. */
  rewind(events: readonly Event<GovernanceEventType>[]): void {
    const { routine } = this.governance;
    this.governance = initialGovernance(this.#shelf);
    for (const event of events) evolveGovernance(this.governance, event);
    this.governance.routine = routine;
  }

  forgetContent(): void {
    this.families.clear();
    this.lists.clear();
  }

  #forgetErased({ body: { events: ranges } }: Event<"content.erased">): void {
    const isErased = (index: number) => isInRanges(ranges, index);
    this.families.dropWhere(isErased);
    // A list in force can be stored with any earlier version of its tree.
    const trees = [...this.governance.systems.values()].flatMap((system) => system.trees);
    if (trees.some(({ index }) => isErased(index))) this.lists.clear();
  }

  #committed(leaves: readonly Leaf[]): void {
    for (const event of leaves.map(assumeEvent)) {
      if (isGovernanceEvent(event)) foldOnce(this.committed, event);
      if (event.type === "content.erased") this.#forgetErased(event);
      const run = runOfStream(event.stream);
      if (run === undefined) continue;
      if (event.type === "run.closed" && run === rootRunId(run)) this.families.drop(run);
      else this.families.get(rootRunId(run))?.indexes.push(event.index);
    }
    this.families.committed();
  }
}

/** The ranges are in order, and include both their ends. */
function isInRanges(ranges: readonly (readonly [number, number])[], index: number): boolean {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const [first, last] = ranges[middle] as [number, number];
    if (index < first) high = middle;
    else if (index > last) low = middle + 1;
    else return true;
  }
  return false;
}

function foldOnce(governance: Governance, event: Event<GovernanceEventType>): void {
  if (event.index > (event.stream === ROUTINE ? governance.routine : governance).index)
    evolveGovernance(governance, event);
}
