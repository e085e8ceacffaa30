import { isDeepStrictEqual } from "node:util";
import type { Command, Intent } from "../../../../flow/decide/command.ts";
import { withFacts } from "../../../../flow/examine/examine.ts";
import type { Evidence } from "../../../../flow/examine/trusted-set.ts";
import type { Json } from "../../../../flow/json.ts";
import type { CallCommand } from "../../../../flow/run/call-inputs.ts";
import type { Operation } from "../../../../flow/wire/operation.ts";
import type { Transaction } from "../../../../ledger/log.ts";
import type { Reading } from "../counting.ts";
import { Session, type SessionState } from "../session.ts";
import {
  describeOutcome,
  type Examined,
  type ExaminedStep,
  type HashedPiece,
  nameStep,
  type Piece,
  PROVISIONAL,
  type Script,
} from "./script.ts";

/** A copy in which each provisional index is the one that its event really got. */
function renumber<Facts>(facts: Facts, first: number): Facts {
  if (typeof facts === "number") return (facts >= PROVISIONAL ? facts - PROVISIONAL + first : facts) as Facts;
  if (typeof facts !== "object" || facts === null) return facts;
  if (Array.isArray(facts)) return facts.map((part) => renumber(part, first)) as Facts;
  const copy = Object.assign({}, facts);
  for (const name in copy) copy[name] = renumber(copy[name], first);
  return copy;
}

/**
 * Decides a write with what a thread has worked out for its script. Each piece and step is used only if it is the very
 * one that the write now asks for. From the first that is not, the session examines by itself, however long that takes.
 */
export class ExaminedSession extends Session {
  readonly #script: Script;
  #examined: Examined | undefined;
  readonly #first: number;
  /** By the index of each step's first event. */
  readonly #places = new Map<number, number>();
  #pieces = 0;
  #step: ExaminedStep | undefined;

  constructor(transaction: Transaction, state: SessionState, actor: string, script: Script, examined: Examined) {
    super(transaction, state, actor);
    this.allowance = undefined;
    this.#script = script;
    this.#examined = examined;
    this.#first = transaction.next;
  }

  override commit(content: Json, salt?: Buffer): string {
    const hashed = this.#take({ kind: "commit", content, salt: salt?.toString("base64url") });
    return hashed ? this.#store(hashed, content) : super.commit(content, salt);
  }

  override keep(content: Json): string {
    const hashed = this.#take({ kind: "keep", content });
    return hashed ? this.#store(hashed, content) : super.keep(content);
  }

  override compute(run: string, operation: Operation, operands: readonly number[]): string {
    const hashed = this.#take({ kind: "compute", run, operation, operands });
    return hashed ? this.#store(hashed, null) : super.compute(run, operation, operands);
  }

  override restate(commitment: string): string {
    const hashed = this.#take({ kind: "restate", commitment, salt: this.state.live.salts.get(commitment) ?? "" });
    if (!hashed) return super.restate(commitment);
    if (this.isRestated(commitment, hashed.size)) this.transaction.store(hashed);
    return commitment;
  }

  override foresee(run: string, calls: readonly CallCommand[]): void {
    const ahead = this.#examined?.steps.slice(this.#places.size, this.#places.size + calls.length + 1) ?? [];
    const readings = ahead.flatMap(({ reading }) => reading ?? []);
    this.counting.foresee(
      this.evidence(run, "call.decided"),
      calls.flatMap((call, at) => (readings[at] ? [[call, readings[at]] as const] : [])),
    );
  }

  override execute(run: string, intent: Intent): number {
    const step = this.#examined?.steps[this.#places.size];
    if (step?.text !== JSON.stringify({ run, intent: this.#asScripted(intent) })) this.#examined = undefined;
    this.#step = this.#examined && step;
    const before = this.events.length;
    const index = super.execute(run, intent);
    this.#places.set(index, this.#places.size);
    if (step?.outcome !== undefined && step.outcome !== describeOutcome(this.events.slice(before))) {
      this.#examined = undefined;
    }
    return index;
  }

  protected override examine(evidence: Evidence, intent: Intent): Command {
    const facts = this.#step?.facts;
    if (!facts) return super.examine(evidence, intent);
    return { type: intent.type, body: withFacts(intent.body, renumber(facts, this.#first)) } as Command;
  }

  protected override read(evidence: Evidence, call: CallCommand): Reading {
    const reading = this.#step?.reading;
    if (!reading) return super.read(evidence, call);
    return Object.assign({}, reading, { facts: renumber(reading.facts, this.#first) });
  }

  #asScripted(intent: Intent): Intent {
    if (intent.type !== "call.finished") return intent;
    const place = this.#places.get(intent.body.call);
    return place === undefined ? intent : { ...intent, body: { ...intent.body, call: nameStep(place) } };
  }

  /** A large value is the same object as in the script, so comparing it costs nothing. */
  #take(piece: Piece): HashedPiece | undefined {
    const place = this.#pieces++;
    if (!isDeepStrictEqual(piece, this.#script.pieces[place])) this.#examined = undefined;
    return this.#examined?.pieces[place];
  }

  #store(hashed: HashedPiece, given: Json): string {
    this.transaction.store(hashed);
    return this.hold(
      hashed.commitment,
      hashed.content === undefined ? given : hashed.content,
      hashed.size,
      hashed.salt,
    );
  }
}
