import type { Command, Intent } from "../../../flow/decide/command.ts";
import { admit, decide } from "../../../flow/decide/decide.ts";
import { requireOwner } from "../../../flow/decide/guards.ts";
import { assumeEvent, type Event, type RunEventType } from "../../../flow/events/event.ts";
import { readCall } from "../../../flow/examine/call.ts";
import type { Lists } from "../../../flow/examine/content.ts";
import { examine, withFacts } from "../../../flow/examine/examine.ts";
import { toRepeated } from "../../../flow/examine/repeats.ts";
import type { Evidence } from "../../../flow/examine/trusted-set.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Json } from "../../../flow/json.ts";
import { LIMITS } from "../../../flow/limits.ts";
import type { CallCommand } from "../../../flow/run/call-inputs.ts";
import { evolve } from "../../../flow/run/evolve.ts";
import { type CommandSite, resolveScope, type Scope } from "../../../flow/run/scope.ts";
import type { Operation } from "../../../flow/wire/operation.ts";
import { SALT_BYTES } from "../../../ledger/format/commitment.ts";
import type { Transaction } from "../../../ledger/log.ts";
import { pooledRandom } from "../../../ledger/store/random.ts";
import type { LiveTally } from "../tallies/live-tally.ts";
import { Allowance } from "./allowance.ts";
import { computeWithin, fitWithin, measured, measureWithin, requireRestatable } from "./content-limits.ts";
import { Counting, type Reading } from "./counting.ts";
import { EXAMINER } from "./examiner.ts";
import type { LiveFamily } from "./load-family.ts";

export interface SessionState {
  readonly governance: Governance;
  readonly live: LiveFamily;
  readonly lists: Lists;
  /** `supposed` is for a gate with no log under it: its calls count for this session alone, and it has no threads. */
  readonly tally: LiveTally | "supposed" | undefined;
  isAnchorOverdue(): boolean;
}

/** No call of a batch sees what another did, so each can be read in the place of one that is yet to be decided. */
export const inPlace = (call: CallCommand, position: number): CallCommand =>
  call.position === position ? call : Object.assign({}, call, { position });

/**
 * One principal's commands on one family of runs, at the head. They are committed together or not at all.
 * It throws `TooLarge` rather than work long on content. The sessions in `ahead/` then take over.
 */
export class Session {
  readonly events: Event<RunEventType>[] = [];
  readonly actor: string;
  protected readonly transaction: Transaction;
  protected readonly state: SessionState;
  protected readonly counting: Counting;
  protected allowance: Allowance | undefined;
  readonly #stored = new Set<string>();
  /** The size of each piece of content that this write has added to the family. */
  readonly #added = new Map<string, number>();
  #foreseen: Map<CallCommand, Reading> | undefined;
  /** The requests that the calls of this batch have opened, by their calls' identity. No reading knows of them. */
  #requests: Map<string, number> | undefined;
  #restatedBytes = 0;

  constructor(transaction: Transaction, state: SessionState, actor: string) {
    this.transaction = transaction;
    this.state = state;
    this.actor = actor;
    this.counting = new Counting(state.tally);
    this.allowance = state.tally === "supposed" ? undefined : new Allowance();
  }

  scope(run: string): Scope {
    return resolveScope(this.place(run));
  }

  /** A run's state and content, for a command that its actor may give. Nobody else learns anything of the run. */
  evidence(run: string, type: Command["type"]): Evidence {
    const scope = this.scope(run);
    admit(scope, type);
    return { scope, content: this.state.live.content, lists: this.state.lists };
  }

  /** The same for its key to look at, though the run may be closed. */
  recorded(run: string): Evidence {
    const scope = this.scope(run);
    requireOwner(scope);
    return { scope, content: this.state.live.content, lists: this.state.lists };
  }

  commit(content: Json, salt?: Buffer): string {
    this.allowance?.skim(content);
    return this.#commit(content, measureWithin(content, this.room), salt);
  }

  /** Commits to what an agent has read or written: as it came if the vault can hold that, or else as near as it can. */
  keep(content: Json): string {
    this.allowance?.skim(content);
    const kept = fitWithin(content, this.room);
    return this.#commit(kept.content, kept.bytes);
  }

  /** Runs an operation, and commits to its result. */
  compute(run: string, operation: Operation, operands: readonly number[]): string {
    const evidence = this.evidence(run, "value.computed");
    const { content, bytes } = this.#metered(() => computeWithin(evidence, operation, operands, this.room));
    return this.#commit(content, bytes);
  }

  /** Stores earlier content with this write too, so that all that an event names is found at that event. */
  restate(commitment: string): string {
    const { content, salts } = this.state.live;
    const held = content.get(commitment);
    this.allowance?.skim(held);
    if (!this.isRestated(commitment, measured(held))) return commitment;
    return this.transaction.commit(held, Buffer.from(salts.get(commitment) ?? "", "base64url"));
  }

  /** Takes back the content of a write that was refused before its first event. */
  discard(): void {
    const { live } = this.state;
    for (const [commitment, bytes] of this.#added) {
      live.content.remove(commitment);
      live.salts.delete(commitment);
      live.contentBytes -= bytes;
    }
  }

  /** Calls that are sent together are read here, and find out what must be loaded, before any has an event to undo. */
  foresee(run: string, calls: readonly CallCommand[]): void {
    const evidence = this.evidence(run, "call.decided");
    const first = calls[0]?.position ?? 0;
    this.#metered(() => {
      this.#foreseen = new Map(calls.map((call) => [call, readCall(evidence, inPlace(call, first), calls.length > 1)]));
      this.counting.foresee(evidence, [...this.#foreseen]);
    });
  }

  /** Gives `ask` the evidence with what limits and `once` have counted. */
  consult<Answer>(evidence: Evidence, ask: (evidence: Evidence) => Answer): Answer {
    return this.counting.consult(evidence, ask);
  }

  /** Examines, decides, appends and folds. Returns the index of the command's first event. */
  execute(run: string, intent: Intent): number {
    const { governance, live } = this.state;
    const place = this.place(run);
    const drafts = this.#metered(() => this.#decide(place, intent));
    if (this.events.length === 0) this.allowance?.extend();
    for (const draft of drafts) {
      const event = assumeEvent(this.transaction.append(draft)) as Event<RunEventType>;
      this.events.push(event);
      evolve(governance, live.family, event);
      this.counting.take(event);
      live.history.push(event);
    }
    return place.index;
  }

  protected examine(evidence: Evidence, intent: Intent): Command {
    return examine(evidence, intent);
  }

  protected read(evidence: Evidence, call: CallCommand): Reading {
    return this.#foreseen?.get(call) ?? readCall(evidence, call);
  }

  /** What the family can still hold. */
  get room(): number {
    return LIMITS.contentPerRun - this.state.live.contentBytes;
  }

  /** Gives the family content that the transaction has. */
  protected hold(commitment: string, content: Json, bytes: number, salt: string): string {
    const { live } = this.state;
    if (live.salts.has(commitment)) return commitment;
    this.#added.set(commitment, bytes);
    live.content.add(commitment, content);
    live.salts.set(commitment, salt);
    live.contentBytes += bytes;
    this.#stored.add(commitment);
    return commitment;
  }

  /** Counts content that is passed by handle. Returns whether this write has yet to store it. */
  protected isRestated(commitment: string, bytes: number): boolean {
    this.#restatedBytes += bytes;
    requireRestatable(this.#restatedBytes);
    if (this.#stored.has(commitment)) return false;
    this.#stored.add(commitment);
    return true;
  }

  protected place(runId: string): CommandSite {
    const { governance, live } = this.state;
    const { next: index, time } = this.transaction;
    return { governance, family: live.family, runId, actor: this.actor, index, time };
  }

  #commit(content: Json, bytes: number, salt: Buffer = pooledRandom(SALT_BYTES)): string {
    return this.hold(this.transaction.commit(content, salt), content, bytes, salt.toString("base64url"));
  }

  #metered<Result>(work: () => Result): Result {
    const { content } = this.state.live;
    content.meter = this.allowance;
    try {
      return work();
    } finally {
      content.meter = undefined;
    }
  }

  #decide(place: CommandSite, intent: Intent) {
    if (intent.type === "call.decided") return this.#decideCall(place, intent.body);
    // Any other command may change what a call's content says.
    if (intent.type !== "value.written") this.#foreseen = undefined;
    const command =
      intent.type === "run.opened" ? intent : this.examine(this.evidence(place.runId, intent.type), intent);
    return decide(place, command, EXAMINER.name);
  }

  #decideCall(place: CommandSite, call: CallCommand) {
    const evidence = this.evidence(place.runId, "call.decided");
    const reading = this.read(evidence, call);
    const { identity } = reading;
    const facts = this.counting.examine(evidence, call, reading);
    if (call.position === 0) this.#requests = undefined;
    const twin = identity === undefined ? undefined : this.#requests?.get(identity);
    if (twin !== undefined) Object.assign(facts, toRepeated(evidence.scope, place.family.requests.get(twin)));
    if (this.state.isAnchorOverdue()) facts.anchorOverdue = true;

    const drafts = decide(place, { type: "call.decided", body: withFacts(call, facts) }, EXAMINER.name);
    const [first, second] = drafts;
    if (first?.type !== "call.decided" || second?.type !== "request.opened") return drafts;
    // No verdict depends on them, so only the few calls that open a request pay for them.
    first.body.facts.digests = this.counting.digest(evidence, call, reading);
    if (identity !== undefined) this.#requests = (this.#requests ?? new Map()).set(identity, place.index + 1);
    return drafts;
  }
}
