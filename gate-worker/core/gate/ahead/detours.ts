import { setImmediate as nextTurn } from "node:timers/promises";
import { transcribe } from "../../../../flow/content/transcribe.ts";
import { rootRunId } from "../../../../flow/events/streams.ts";
import { isIndexed } from "../../../../flow/examine/index-attested.ts";
import { LedgerError } from "../../../../ledger/format/error.ts";
import type { LogReader } from "../../../../ledger/log.ts";
import { forEachInTurns } from "../../in-turns.ts";
import { LARGE_REQUEST_BYTES } from "../allowance.ts";
import { isStorable, measured, requireWalkable } from "../content-limits.ts";
import type { RunWrite } from "../gate.ts";
import type { Session } from "../session.ts";
import { ExaminedSession } from "./examined-session.ts";
import { forgetContent, runJob } from "./run-job.ts";
import type { Examined, Piece, Script } from "./script.ts";
import { ScriptSession } from "./script-session.ts";
import type { Standing } from "./standing.ts";
import { describeHead, type Head } from "./supply.ts";

/** More calls than a model sends together. */
const MANY_CALLS = 32;
/** The family's other writes wait, so only governance, an erasure or another instance can outdate a round. */
const MOST_ROUNDS = 8;

/** Ends the pass that notes a script. As a refusal, it leaves nothing in the log. */
class Scripted extends Error {
  readonly script: Script;
  readonly standing: Standing;
  readonly head: Head;

  constructor({ pieces, steps, standing }: ScriptSession, head: Head) {
    super("The write was only noted.");
    this.script = { pieces, steps };
    this.standing = standing;
    this.head = head;
  }
}

class Outdated extends Error {}

/** Only plain JSON reaches a thread as it was. */
function toPlain(piece: Piece): Piece {
  if (piece.kind === "commit") measured(piece.content);
  if (piece.kind !== "keep" || isStorable(piece.content)) return piece;
  return { kind: "keep", content: transcribe(requireWalkable(piece.content)) };
}

/**
 * The way of a write whose content is too large for the gate's thread. It is noted at the head, examined on another
 * thread while the writer goes on, and decided at the head if nothing that its facts depend on has changed.
 */
export class Detours {
  readonly #log: LogReader;
  readonly #enqueue: <Reply>(write: RunWrite<Reply>) => Promise<Reply>;
  /** By root run, the end of the last task that holds it. */
  readonly #held = new Map<string, Promise<void>>();
  #erasures = 0;
  #followsErasures = false;

  constructor(log: LogReader, enqueue: <Reply>(write: RunWrite<Reply>) => Promise<Reply>) {
    this.#log = log;
    this.#enqueue = enqueue;
  }

  /** Undefined for a write that can go straight to the queue. */
  intercept<Reply>(write: RunWrite<Reply>): Promise<Reply> | undefined {
    if (write.readsOnly) return undefined;
    if ((write.bytes ?? 0) > LARGE_REQUEST_BYTES || (write.calls?.length ?? 0) > MANY_CALLS) return this.take(write);
    if (this.#held.size === 0 || write.holdsRun) return undefined;
    return this.#held.get(rootRunId(write.run))?.then(() => this.#enqueue(write));
  }

  take<Reply>(given: RunWrite<Reply>): Promise<Reply> {
    const write = { arrivedAt: performance.now(), ...given };
    return write.holdsRun ? this.#goRound(write) : this.hold(write.run, () => this.#goRound(write));
  }

  /** Keeps a family's other writes waiting, since each would outdate the facts that are being made for it. */
  hold<Result>(run: string, task: () => Promise<Result>): Promise<Result> {
    const root = rootRunId(run);
    // The turn that parsed a large request has been long enough.
    const result = Promise.all([this.#held.get(root), nextTurn()]).then(task);
    const release = () => void (this.#held.get(root) === ended && this.#held.delete(root));
    const ended: Promise<void> = result.then(release, release);
    this.#held.set(root, ended);
    return result;
  }

  async #goRound<Reply>(write: RunWrite<Reply>): Promise<Reply> {
    this.#followErasures();
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const erasures = this.#erasures;
      try {
        // Only a repeat gets its reply from this pass.
        return await this.#note(write).catch((noted) =>
          noted instanceof Scripted ? this.#examineAndDecide(write, noted, erasures) : Promise.reject(noted),
        );
      } catch (error) {
        if (!(error instanceof Outdated)) throw error;
      } finally {
        this.#forgetIfErasedSince(erasures);
      }
    }
    throw new LedgerError("unavailable", "The run or its policy kept changing while the content was examined.");
  }

  #note<Reply>(write: RunWrite<Reply>): Promise<Reply> {
    let session: ScriptSession;
    let describe: () => Head;
    return this.#enqueue({
      ...write,
      bytes: 0,
      calls: undefined,
      openSession(transaction, state) {
        session = new ScriptSession(transaction, state, write.actor);
        describe = () => describeHead(state, session.scope(write.run));
        return session;
      },
      work() {
        write.work(session);
        throw new Scripted(session, describe());
      },
    });
  }

  async #examineAndDecide<Reply>(
    write: RunWrite<Reply>,
    { script, standing, head }: Scripted,
    erasures: number,
  ): Promise<Reply> {
    const examined = await this.#examine(write.actor, script, head);
    await nextTurn();
    let describe: () => Head;
    let after: Head | undefined;
    const reply = await this.#enqueue({
      ...write,
      bytes: examined.pieces.reduce((sum, { json }) => sum + json.length, 0),
      events: examined.steps.length,
      isPatient: true,
      calls: undefined,
      openSession(transaction, state) {
        if (!standing.holdsIn(state)) throw new Outdated();
        const session = new ExaminedSession(transaction, state, write.actor, script, examined);
        describe = () => describeHead(state, session.scope(write.run));
        return session;
      },
      work(session) {
        write.work(session);
        after = mayOfferMatches(session, write.run) ? describe() : undefined;
      },
    });
    if (after) this.#index(write, after, erasures);
    return reply;
  }

  async #examine(actor: string, script: Script, { setting, supply }: Head): Promise<Examined> {
    if (script.pieces.length + script.steps.length === 0) return { pieces: [], steps: [] };
    const pieces: Piece[] = [];
    await forEachInTurns(script.pieces, (piece) => pieces.push(toPlain(piece)));
    await nextTurn();
    const job = { kind: "examine", setting, script: { pieces, steps: script.steps } } as const;
    const examined = await runJob<Examined>(actor, job, supply);
    const withContent = examined.pieces.map((hashed, place) => {
      const sent = pieces[place];
      const isAltered = sent?.kind === "keep" && sent !== script.pieces[place] && hashed.content === undefined;
      return isAltered ? { ...hashed, content: sent.content } : hashed;
    });
    return { pieces: withContent, steps: examined.steps };
  }

  /** Nobody waits for it. If it fails, the first call that needs the index builds it. */
  #index({ actor, run }: RunWrite<unknown>, { setting, supply }: Head, erasures: number): void {
    runJob(actor, { kind: "index", setting, run }, supply)
      .catch(() => {})
      .then(() => this.#forgetIfErasedSince(erasures));
  }

  /** Call after a job, with a count from before its head was described: that head still supplies what was erased since. */
  #forgetIfErasedSince(erasures: number): void {
    if (this.#erasures !== erasures) forgetContent();
  }

  #followErasures(): void {
    if (this.#followsErasures) return;
    this.#followsErasures = true;
    this.#log.subscribe((leaves) => {
      if (!leaves.some(({ entry }) => entry.type === "content.erased")) return;
      this.#erasures += 1;
      forgetContent();
    });
  }
}

/** Whether the write has brought an open run a value that some `one of` looks at. */
function mayOfferMatches(session: Session, run: string): boolean {
  const scope = session.scope(run);
  const first = session.events[0]?.index ?? scope.index;
  const entered = scope.run.attested.slice(scope.run.attested.findLastIndex(({ index }) => index < first) + 1);
  return !scope.run.closed && entered.some((value) => isIndexed(scope, value));
}
