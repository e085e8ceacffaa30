import { readRoutine } from "../../../evidence/pack/routine.ts";
import {
  assumeEvent,
  type Event,
  type GovernanceEventType,
  isGovernanceEvent,
  isRunEvent,
} from "../../../flow/events/event.ts";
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
      if (run !== undefined && isRunEvent(event)) this.families.missed(rootRunId(run), event);
      else if (isGovernanceEvent(event)) foldOnce(this.governance, event);
    }
  }

  async rolledBack(): Promise<void> {
    this.families.rolledBack(this.#log?.head.size ?? 0);
    if (this.tallies) this.tallies.pending = new Changes();
    this.governance.routine = this.committed.routine;
    if (this.governance.index !== this.committed.index) this.rewind(this.committed.events);
  }

  async close(): Promise<void> {
    await Promise.all([this.families.close(), this.tallies?.close()]);
  }

  /** Puts governance back to the fold of these events, all but its routine part. */
  rewind(events: readonly Event<GovernanceEventType>[]): void {
    const { routine } = this.governance;
    this.governance = initialGovernance(this.#shelf);
    for (const event of events) evolveGovernance(this.governance, event);
    this.governance.routine = routine;
  }

  #forgetErased({ body }: Event<"content.erased">): void {
    this.families.erased(body.events);
    this.lists.erased(body.events);
  }

  #committed(leaves: readonly Leaf[]): void {
    for (const event of leaves.map(assumeEvent)) {
      if (isGovernanceEvent(event)) foldOnce(this.committed, event);
      if (event.type === "content.erased") this.#forgetErased(event);
      const run = runOfStream(event.stream);
      if (event.type === "run.closed" && run !== undefined && run === rootRunId(run)) this.families.drop(run);
    }
    this.families.committed();
  }
}

function foldOnce(governance: Governance, event: Event<GovernanceEventType>): void {
  if (event.index > (event.stream === ROUTINE ? governance.routine : governance).index)
    evolveGovernance(governance, event);
}
