import { setTimeout } from "node:timers/promises";
import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { rootRunId } from "../../../flow/events/streams.ts";
import { type Governance, requirePolicy, requireTree } from "../../../flow/governance/state.ts";
import type { Json } from "../../../flow/json.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { requireRules } from "../../../flow/rules.ts";
import { resolveScope, type Scope } from "../../../flow/run/scope.ts";
import { LedgerError } from "../../../ledger/format/error.ts";
import { AGAIN, type Idempotency, type Log, type Transaction, type Write } from "../../../ledger/log.ts";
import { LiveTally, NotLoaded } from "../tallies/live-tally.ts";
import { Detours } from "./ahead/detours.ts";
import { TooLarge } from "./allowance.ts";
import { isAnyCounted, rehearse, type SentCall } from "./counting.ts";
import type { HeadState } from "./head-state.ts";
import { emptyFamily, type FamilySource, listContentRefs } from "./load-family.ts";
import { createPace } from "./load-lanes.ts";
import { createRecorder, type Recorder } from "./recorder.ts";
import { Session, type SessionState } from "./session.ts";
import { StillLoading } from "./still-loading.ts";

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
  /** How many commands it has, if that is many and known. */
  readonly events?: number;
  readonly readsOnly?: boolean;
  /** It is made inside `holdRun`. */
  readonly holdsRun?: boolean;
  /** By `performance.now()`, where one request makes several writes. */
  readonly arrivedAt?: number;
  /** It is a later part of one request. */
  readonly isSequel?: boolean;
  /** The calls that it will decide, so that their tallies can be loaded first. */
  readonly calls?: readonly SentCall[];
  /** May run more than once, and must have no effect but through the session. */
  work(session: Session): void;
  reply(written: Written): Reply;
  /** Only a detour sets these. */
  readonly isPatient?: boolean;
  openSession?(transaction: Transaction, state: SessionState): Session;
}

/** One write to a run, over all the times that it is in the queue. */
interface Errand<Reply> {
  readonly write: RunWrite<Reply>;
  readonly root: string;
  readonly tally: LiveTally | undefined;
  /** How often it has left the queue, and how many of those times for its family. */
  departures: number;
  familyLoads: number;
  /** How often it was decided. If it is still under way, each of those batches lost the head. */
  decisions: number;
}

/** No honest write needs so many. */
const MOST_DEPARTURES = 64;
/** Another instance that keeps writing to the same run would outdate every load, unless the head is held for one. */
const LOADS_BEFORE_HOLDING = 3;
const LONGEST_HOLD_MS = 20;

/** The live gate: every command is decided here, at the head of the log, and answered once it is durable. */
export class Gate {
  /** Set by anchoring. It becomes a fact of each decision. */
  isAnchorOverdue: () => boolean = () => false;
  readonly #log: Log;
  readonly #head: HeadState;
  readonly #source: FamilySource;
  readonly #detours: Detours;

  constructor(log: Log, head: HeadState) {
    this.#log = log;
    this.#head = head;
    this.#detours = new Detours(log, (write) => this.#start(write));
    this.#source = {
      log,
      get governance() {
        return head.governance;
      },
    };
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

  /** Whatever the write needs is loaded, and large content examined, while it is out of the queue. */
  inRun<Reply>(write: RunWrite<Reply>): Promise<Reply> {
    return this.#detours.intercept(write) ?? this.#start(write);
  }

  /** Runs a task of several writes, between which this instance makes no other to the run's family. */
  holdRun<Result>(run: string, task: () => Promise<Result>): Promise<Result> {
    return this.#detours.hold(run, task);
  }

  #start<Reply>(write: RunWrite<Reply>): Promise<Reply> {
    const tally = this.#head.tallies && new LiveTally(this.#head.tallies);
    return this.#enqueue({ write, root: rootRunId(write.run), tally, departures: 0, familyLoads: 0, decisions: 0 });
  }

  #enqueue<Reply>(errand: Errand<Reply>): Promise<Reply> {
    const { write } = errand;
    const written = this.#log.write<Reply>({
      idempotency: write.repeatable && {
        key: write.repeatable.key,
        request: write.repeatable.request,
        expiry: write.repeatable.expiry,
        repeat: (leaves) => this.#repeat(write, leaves.map(assumeEvent)),
      },
      bytes: write.bytes,
      events: write.events,
      isPatient: write.isPatient,
      arrivedAt: write.arrivedAt,
      isSequel: write.isSequel,
      sender: write.actor,
      readsOnly: write.readsOnly,
      // One more than it has lost, since losing again would cost another folding of its family.
      conflicts: errand.decisions === 0 ? 0 : errand.decisions + 1,
      prepare: () => this.#prepare(errand),
      decide: (transaction) => this.#decide(transaction, errand),
    });
    return written.catch(async (error) => {
      if (error instanceof TooLarge) return this.#detours.take(write);
      if (!(error instanceof StillLoading)) throw error;
      await error.loaded;
      if (++errand.departures > MOST_DEPARTURES) throw new LedgerError("unavailable", "The write was never decided.");
      return this.#enqueue(errand);
    });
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

  #prepare(errand: Errand<unknown>): Promise<void> | undefined {
    const { write, root, tally } = errand;
    const { families, governance, lists } = this.#head;
    const loading = write.opens ? undefined : families.bringToHead(root, this.#source);
    if (loading) return this.#awaitFamily(errand, loading);
    const system = this.#systemOf(root, write.opens);
    if (system !== undefined && governance.systems.has(system) && !this.#listsOf(system)) {
      throw new StillLoading(lists.load(this.#log, governance, requireTree(governance, system)));
    }
    const counting = tally && this.#loadTallies(root, write, tally);
    if (counting) throw new StillLoading(counting);
    return undefined;
  }

  async #awaitFamily(errand: Errand<unknown>, loading: Promise<void>): Promise<void> {
    const isHeld = ++errand.familyLoads > LOADS_BEFORE_HOLDING;
    if (isHeld && (await Promise.race([loading.then(() => true), setTimeout(LONGEST_HOLD_MS)]))) return;
    throw new StillLoading(loading);
  }

  #loadTallies(root: string, { run, actor, calls }: RunWrite<unknown>, tally: LiveTally): Promise<void> | undefined {
    const { governance, families } = this.#head;
    const family = calls && families.get(root)?.family;
    const opened = family?.runs.get(run)?.opened;
    if (
      family &&
      opened?.actor === actor &&
      isAnyCounted(requirePolicy(governance, opened.body.system), calls) &&
      tally.mayLackPages()
    ) {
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

  #decide<Reply>(transaction: Transaction, errand: Errand<Reply>): Reply | typeof AGAIN {
    const { write, root, tally } = errand;
    const { families, governance } = this.#head;
    requireRules(governance.rulesVersion);
    const live = write.opens ? emptyFamily() : families.get(root);
    if (!live) return AGAIN;
    const system = this.#systemOf(root, write.opens);
    if (system === undefined) throw new Refusal("not-found", "There is no such run.");
    const lists = this.#listsOf(system);
    if (!lists) return AGAIN;

    const state = { governance, live, lists, tally, isAnchorOverdue: this.isAnchorOverdue };
    const session = write.openSession?.(transaction, state) ?? new Session(transaction, state, write.actor);
    try {
      write.work(session);
      const reply = write.reply({
        events: session.events,
        governance,
        content: (commitment) => live.content.find(commitment),
      });
      families.keep(root, live, session.events.length > 0);
      if (session.events.length > 0) errand.decisions += 1;
      return reply;
    } catch (error) {
      const [first] = session.events;
      // The writes to this family after this one wait for it to be folded again without these events.
      if (first) families.undo(root, live, first.index);
      else session.discard();
      if (first) tally?.undo(first.index);
      if (error instanceof NotLoaded) return AGAIN;
      throw error;
    }
  }

  async #repeat<Reply>(write: RunWrite<Reply>, events: readonly Event[]): Promise<Reply> {
    write.repeatable?.onRepeat?.();
    const openings = await this.#log.content(listContentRefs(events), createPace());
    const content = (commitment: string) => openings.get(commitment)?.content as Json | undefined;
    return write.reply({ events, governance: this.governance, content });
  }
}
