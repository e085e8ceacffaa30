import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { rootRunId } from "../../../flow/events/streams.ts";
import { type Governance, requirePolicy, requireTree } from "../../../flow/governance/state.ts";
import type { Json } from "../../../flow/json.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { requireRules } from "../../../flow/rules.ts";
import { resolveScope, type Scope } from "../../../flow/run/scope.ts";
import { AGAIN, type Idempotency, type Log, type Transaction, type Write } from "../../../ledger/log.ts";
import { LiveTally, NotLoaded } from "../tallies/live-tally.ts";
import { isAnyCounted, rehearse, type SentCall } from "./counting.ts";
import type { HeadState } from "./head-state.ts";
import { StillLoading } from "./lists-in-force.ts";
import { emptyFamily, type LiveFamily, listContentRefs, loadFamily } from "./load-family.ts";
import { createRecorder, type Recorder } from "./recorder.ts";
import { Session } from "./session.ts";

export type Repeatable = Pick<Idempotency<unknown>, "key" | "request" | "expiry"> & { readonly onRepeat?: () => void };

/** What a write left in the ledger. A reply is made from this alone, so a repeat gets the same one. */
export interface Written {
  readonly events: readonly Event[];
  readonly governance: Governance;
  content(commitment: string): Json | undefined;
}

export interface RunWrite<Reply> {
  readonly run: string;
  readonly actor: string;
  /** The system, where this write opens the run. */
  readonly opens?: string;
  readonly repeatable?: Repeatable | undefined;
  readonly bytes?: number;
  readonly readsOnly?: boolean;
  /** The calls that it will decide, so that their tallies can be loaded first. */
  readonly calls?: readonly SentCall[];
  /** May run more than once, and must have no effect but through the session. */
  work(session: Session): void;
  reply(written: Written): Reply;
}

/** The live gate: every command is decided here, at the head of the log, and answered once it is durable. */
export class Gate {
  /** Set by anchoring. It becomes a fact of each decision. */
  isAnchorOverdue: () => boolean = () => false;
  readonly #log: Log;
  readonly #head: HeadState;

  constructor(log: Log, head: HeadState) {
    this.#log = log;
    this.#head = head;
  }

  /** As committed. A write checks its rights again at the head. */
  get governance(): Governance {
    return this.#head.committed;
  }

  /** Writes governance and operations events. `work` may run more than once. */
  record<Reply>(
    work: (recorder: Recorder) => Reply,
    options: Pick<Write<Reply>, "idempotency" | "prepare"> = {},
  ): Promise<Reply> {
    return this.write((transaction, governance) => work(createRecorder(transaction, governance)), options);
  }

  /** Writes to any stream but a run's. */
  write<Reply>(
    work: (transaction: Transaction, governance: Governance) => Reply,
    options: Omit<Write<Reply>, "decide">,
  ): Promise<Reply> {
    const head = this.#head;
    return this.#log.write({
      ...options,
      decide(transaction) {
        const { events, routine, rulesVersion } = head.governance;
        requireRules(rulesVersion);
        const before = events.length;
        try {
          return work(transaction, head.governance);
        } catch (error) {
          head.governance.routine = routine;
          if (events.length > before) head.rewind(events.slice(0, before));
          throw error;
        }
      },
    });
  }

  inRun<Reply>(write: RunWrite<Reply>): Promise<Reply> {
    const root = rootRunId(write.run);
    const tally = this.#head.tallies && new LiveTally(this.#head.tallies);
    const loadTallies = () => tally && this.#loadTallies(root, write, tally);
    const written = this.#log.write<Reply>({
      idempotency: write.repeatable && {
        key: write.repeatable.key,
        request: write.repeatable.request,
        expiry: write.repeatable.expiry,
        repeat: (leaves) => this.#repeat(write, leaves.map(assumeEvent)),
      },
      bytes: write.bytes,
      sender: write.actor,
      readsOnly: write.readsOnly,
      prepare: () =>
        this.#isReady(root, write.opens) ? loadTallies() : this.#load(root, write.opens).then(loadTallies),
      decide: (transaction) => this.#decide(transaction, root, write, tally),
    });
    return written.catch((error) =>
      error instanceof StillLoading ? error.loaded.then(() => this.inRun(write)) : Promise.reject(error),
    );
  }

  /** Reads a run's state at the head, and writes nothing. */
  inspect<Reply>(run: string, actor: string, read: (scope: Scope) => Reply): Promise<Reply> {
    let reply: Reply;
    const work = (session: Session) => {
      reply = read(session.scope(run));
    };
    return this.inRun({ run, actor, work, readsOnly: true, reply: () => reply });
  }

  #systemOf(root: string, opens: string | undefined): string | undefined {
    return opens ?? this.#head.families.get(root)?.family.runs.get(root)?.opened.body.system;
  }

  #listsOf(system: string) {
    return this.#head.lists.find(requireTree(this.#head.governance, system));
  }

  #isReady(root: string, opens: string | undefined): boolean {
    const system = this.#systemOf(root, opens);
    return system !== undefined && this.#head.governance.systems.has(system) && this.#listsOf(system) !== undefined;
  }

  async #load(root: string, opens: string | undefined): Promise<void> {
    const { families, governance, lists } = this.#head;
    if (!opens && !families.get(root)) await families.load(root, () => loadFamily(this.#log, governance, root));
    const system = this.#systemOf(root, opens);
    if (system === undefined || !governance.systems.has(system) || this.#listsOf(system)) return;
    await lists.load(this.#log, governance, requireTree(governance, system));
  }

  #loadTallies(root: string, { run, actor, calls }: RunWrite<unknown>, tally: LiveTally): Promise<void> | undefined {
    const { governance, families } = this.#head;
    const family = calls && families.get(root)?.family;
    const opened = family?.runs.get(run)?.opened;
    if (family && opened?.actor === actor && isAnyCounted(requirePolicy(governance, opened.body.system), calls)) {
      const site = {
        governance,
        family,
        runId: run,
        actor,
        index: this.#log.head.size,
        time: new Date().toISOString(),
      };
      rehearse(resolveScope(site), tally, calls);
    }
    return tally.load();
  }

  #decide<Reply>(
    transaction: Transaction,
    root: string,
    write: RunWrite<Reply>,
    tally: LiveTally | undefined,
  ): Reply | typeof AGAIN {
    const { families, governance } = this.#head;
    requireRules(governance.rulesVersion);
    const live: LiveFamily | undefined = write.opens ? emptyFamily() : families.get(root);
    if (!live) return AGAIN;
    const system = this.#systemOf(root, write.opens);
    if (system === undefined) {
      families.drop(root);
      throw new Refusal("not-found", "There is no such run.");
    }
    const lists = this.#listsOf(system);
    if (!lists) return AGAIN;

    const session = new Session(
      transaction,
      { governance, live, lists, tally, isAnchorOverdue: this.isAnchorOverdue },
      write.actor,
    );
    families.mayBeAhead(root);
    try {
      write.work(session);
      const reply = write.reply({
        events: session.events,
        governance,
        content: (commitment) => live.content.find(commitment),
      });
      families.set(root, live);
      return reply;
    } catch (error) {
      // The family may hold events that are now undone. The writes after this one wait for it to be loaded again.
      if (session.events.length > 0) families.drop(root);
      else session.discard();
      if (session.events[0]) tally?.undo(session.events[0].index);
      if (error instanceof NotLoaded) return AGAIN;
      throw error;
    }
  }

  async #repeat<Reply>(write: RunWrite<Reply>, events: readonly Event[]): Promise<Reply> {
    write.repeatable?.onRepeat?.();
    const openings = await this.#log.content(listContentRefs(events));
    const content = (commitment: string) => openings.get(commitment)?.content as Json | undefined;
    return write.reply({ events, governance: this.governance, content });
  }
}
