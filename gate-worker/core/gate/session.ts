import type { Command, Intent } from "../../../flow/decide/command.ts";
import { admit, decide } from "../../../flow/decide/decide.ts";
import { requireOwner } from "../../../flow/decide/guards.ts";
import { assumeEvent, type Event, type RunEventType } from "../../../flow/events/event.ts";
import type { Lists } from "../../../flow/examine/content.ts";
import { examine } from "../../../flow/examine/examine.ts";
import type { Evidence } from "../../../flow/examine/trusted-set.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Json } from "../../../flow/json.ts";
import { LIMITS } from "../../../flow/limits.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { CallCommand } from "../../../flow/run/call-inputs.ts";
import { evolve } from "../../../flow/run/evolve.ts";
import { type CommandSite, resolveScope, type Scope } from "../../../flow/run/scope.ts";
import { SALT_BYTES } from "../../../ledger/format/commitment.ts";
import type { Transaction } from "../../../ledger/log.ts";
import { pooledRandom } from "../../../ledger/store/random.ts";
import type { LiveTally } from "../tallies/live-tally.ts";
import { measured } from "./content-limits.ts";
import { Counting } from "./counting.ts";
import { EXAMINER } from "./examiner.ts";
import type { LiveFamily } from "./load-family.ts";

export interface SessionState {
  readonly governance: Governance;
  readonly live: LiveFamily;
  readonly lists: Lists;
  /** `supposed` is for a gate with no log under it: its calls count for this session alone. */
  readonly tally: LiveTally | "supposed" | undefined;
  isAnchorOverdue(): boolean;
}

/** One principal's commands on one family of runs, at the head. They are committed together or not at all. */
export class Session {
  readonly events: Event<RunEventType>[] = [];
  readonly actor: string;
  readonly #transaction: Transaction;
  readonly #state: SessionState;
  readonly #stored = new Set<string>();
  /** The size of each piece of content that this write has added to the family. */
  readonly #added = new Map<string, number>();
  readonly #counting: Counting;
  #restatedBytes = 0;

  constructor(transaction: Transaction, state: SessionState, actor: string) {
    this.#transaction = transaction;
    this.#state = state;
    this.actor = actor;
    this.#counting = new Counting(state.tally);
  }

  scope(run: string): Scope {
    return resolveScope(this.#place(run));
  }

  /** A run's state and content, for a command that its actor may give. Nobody else learns anything of the run. */
  evidence(run: string, type: Command["type"]): Evidence {
    const scope = this.scope(run);
    admit(scope, type);
    return { scope, content: this.#state.live.content, lists: this.#state.lists };
  }

  /** The same for its key to look at, though the run may be closed. */
  recorded(run: string): Evidence {
    const scope = this.scope(run);
    requireOwner(scope);
    return { scope, content: this.#state.live.content, lists: this.#state.lists };
  }

  commit(content: Json, salt: Buffer = pooledRandom(SALT_BYTES)): string {
    const { live } = this.#state;
    const bytes = measured(content);
    if (live.contentBytes + bytes > LIMITS.contentPerRun) {
      throw new Refusal("limit", "The run would hold more than 256 MiB of content (contentPerRun). Open another.");
    }
    const commitment = this.#transaction.commit(content, salt);
    if (live.salts.has(commitment)) return commitment;
    this.#added.set(commitment, bytes);
    live.content.add(commitment, content);
    live.salts.set(commitment, salt.toString("base64url"));
    live.contentBytes += bytes;
    this.#stored.add(commitment);
    return commitment;
  }

  /** Stores earlier content with this write too, so that all that an event names is found at that event. */
  restate(commitment: string): string {
    const { content, salts } = this.#state.live;
    this.#restatedBytes += measured(content.get(commitment));
    if (this.#restatedBytes > LIMITS.requestBytes) {
      throw new Refusal("limit", "The values that are passed by handle add up to more than 8 MiB (requestBytes).");
    }
    if (this.#stored.has(commitment)) return commitment;
    this.#stored.add(commitment);
    return this.#transaction.commit(content.get(commitment), Buffer.from(salts.get(commitment) ?? "", "base64url"));
  }

  /** Takes back the content of a write that was refused before its first event. */
  discard(): void {
    const { live } = this.#state;
    for (const [commitment, bytes] of this.#added) {
      live.content.remove(commitment);
      live.salts.delete(commitment);
      live.contentBytes -= bytes;
    }
  }

  /** Calls that are sent together find out here what must be loaded for them, before any has an event to undo. */
  foresee(run: string, calls: readonly CallCommand[]): void {
    this.#counting.foresee(this.evidence(run, "call.decided"), calls);
  }

  /** Gives `ask` the evidence with what limits and `once` have counted. */
  consult<Answer>(evidence: Evidence, ask: (evidence: Evidence) => Answer): Answer {
    return this.#counting.consult(evidence, ask);
  }

  /** Examines, decides, appends and folds. Returns the index of the command's first event. */
  execute(run: string, intent: Intent): number {
    const { governance, live } = this.#state;
    const place = this.#place(run);
    const command = intent.type === "run.opened" ? intent : this.#examine(run, intent);
    const drafts = decide(place, command, EXAMINER.name);
    const [first, second] = drafts;
    // No verdict depends on them, so only the few calls that open a request pay for them.
    if (command.type === "call.decided" && first?.type === "call.decided" && second?.type === "request.opened") {
      first.body.facts.digests = this.#counting.digest(this.evidence(run, command.type), command.body);
    }
    for (const draft of drafts) {
      const event = assumeEvent(this.#transaction.append(draft)) as Event<RunEventType>;
      this.events.push(event);
      evolve(governance, live.family, event);
      this.#counting.take(event);
      live.history.push(event);
    }
    return place.index;
  }

  #examine(run: string, intent: Intent): Command {
    const evidence = this.evidence(run, intent.type);
    const command =
      intent.type === "call.decided" ? this.#counting.examine(evidence, intent) : examine(evidence, intent);
    if (command.type !== "call.decided" || !this.#state.isAnchorOverdue()) return command;
    return { ...command, body: { ...command.body, facts: { ...command.body.facts, anchorOverdue: true } } };
  }

  #place(runId: string): CommandSite {
    const { governance, live } = this.#state;
    const { next: index, time } = this.#transaction;
    return { governance, family: live.family, runId, actor: this.actor, index, time };
  }
}
