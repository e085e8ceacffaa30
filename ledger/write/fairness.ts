import { setTimeout } from "node:timers/promises";
import type { Write } from "../log.ts";

type Sent = Pick<Write<unknown>, "sender" | "isPatient" | "arrivedAt" | "isSequel">;

/** A sender has company for so long after another has sent an ordinary write. */
const COMPANY_MS = 1000;
/**
 * How long one sender's writes are decided in one batch. The rest of them go into the next. Where a commit takes longer
 * than the shorter turn, so does the turn, or a slow database would be asked to commit more often.
 */
const TURN_MS = { alone: 50, inCompany: 3 };
/** A batch that takes up to this many times the usual holds nobody up. */
const TOLERATED = 2;
/** In company, the writer is held beyond that for this share of the time, so others' 99th percentile hardly moves. */
const PATIENT_SHARE = 0.01;
/** The share gives way to this, so a sender with many large writes gets later answers, and never a backlog. */
export const LONGEST_REST_MS = 1000;
/** In company, a request's next part waits so many times as long as its last one held the writer. */
const REST_PER_PART = 3;
/** A request can have over a hundred parts, and its client waits ten seconds. */
const LONGEST_PART_REST_MS = 25;
/** The weight of the newest batch in the usual time. */
const SMOOTHING = 0.05;

interface Turn {
  ms: number;
  writes: number;
  isOver: boolean;
}

interface Rest {
  until: number;
  readonly ms: number;
}

/** Shares the writer among senders by the time that their writes really take. Writes with no sender are the server's own. */
export class Fairness {
  readonly #now: () => number;
  readonly #sleep: (ms: number) => Promise<void>;
  /** In the batch under way, or else in the last. */
  readonly #turns = new Map<string, Turn>();
  readonly #rests = new Map<string, Rest>();
  /** When the latest sender was heard from, and when any other was. */
  #latest = "";
  #latestAt = Number.NEGATIVE_INFINITY;
  #otherAt = Number.NEGATIVE_INFINITY;
  #usualMs: number | undefined;
  /** The part of that which is not deciding. */
  #commitMs = 0;
  #batchStart = 0;

  constructor({ now = () => performance.now(), sleep = (ms: number) => setTimeout(ms) } = {}) {
    this.#sleep = sleep;
    this.#now = now;
  }

  /** Notes a write. Returns what a patient one or a sequel must wait for before it joins the queue. */
  admit({ sender, isPatient, isSequel, arrivedAt }: Sent): Promise<void> | undefined {
    if (sender === undefined) return undefined;
    if (isPatient) return this.#rests.has(sender) ? this.#rest(sender, arrivedAt) : undefined;
    if (sender !== this.#latest) [this.#latest, this.#otherAt] = [sender, this.#latestAt];
    this.#latestAt = this.#now();
    if (!isSequel || !this.#hasCompany(sender)) return undefined;
    const heldMs = (this.#turns.get(sender)?.ms ?? TURN_MS.inCompany) + this.#commitMs;
    return this.#sleep(Math.min(REST_PER_PART * heldMs, LONGEST_PART_REST_MS));
  }

  /** How many of a sender's writes are worth preparing for the next batch. Ask before `startBatch`. */
  countFitting(sender: string): number {
    const last = this.#turns.get(sender);
    return last?.isOver ? 2 * last.writes : Number.POSITIVE_INFINITY;
  }

  startBatch(): void {
    this.#turns.clear();
    this.#batchStart = this.#now();
  }

  /** Takes the writes that the batch has committed. What the patient ones have cost, their senders make up for. */
  endBatch(writes: readonly Sent[]): void {
    if (writes.length === 0) return;
    const [start, end] = [this.#batchStart, this.#now()];
    const patient = writes.filter(({ isPatient }) => isPatient);
    const usual = this.#usualMs ?? end - start;
    if (patient.length === 0) {
      let committing = end - start;
      for (const { ms } of this.#turns.values()) committing -= ms;
      this.#usualMs = usual + SMOOTHING * (end - start - usual);
      this.#commitMs += SMOOTHING * (committing - this.#commitMs);
    }
    for (const [sender, { until }] of this.#rests) if (until <= end) this.#rests.delete(sender);
    const ms = Math.min((end - start - TOLERATED * usual) / PATIENT_SHARE, LONGEST_REST_MS);
    if (ms > 0) for (const { sender = "" } of patient) this.#rests.set(sender, { until: end + ms, ms });
  }

  /** Once it says no, it does so for the whole batch, so that a sender's writes keep their order. */
  hasTurn({ sender }: Sent): boolean {
    const turn = sender === undefined ? undefined : this.#turns.get(sender);
    if (!turn) return true;
    turn.isOver ||=
      turn.ms >= TURN_MS.alone || (turn.ms >= Math.max(TURN_MS.inCompany, this.#commitMs) && this.#hasCompany(sender));
    return !turn.isOver;
  }

  timeDecision({ sender = "" }: Sent, decide: () => void): void {
    const start = this.#now();
    decide();
    const turn = this.#turns.get(sender) ?? { ms: 0, writes: 0, isOver: false };
    turn.ms += this.#now() - start;
    turn.writes += 1;
    this.#turns.set(sender, turn);
  }

  #hasCompany(sender: string | undefined): boolean {
    return this.#now() - (sender === this.#latest ? this.#otherAt : this.#latestAt) < COMPANY_MS;
  }

  async #rest(sender: string, arrivedAt = this.#now()): Promise<void> {
    const latest = arrivedAt + LONGEST_REST_MS;
    for (let rest = this.#rests.get(sender); rest && this.#hasCompany(sender); rest = this.#rests.get(sender)) {
      const left = Math.min(rest.until, latest) - this.#now();
      if (left > 0) await this.#sleep(left);
      else {
        // The sender's other writes that rest with it must not all follow at once.
        rest.until = this.#now() + rest.ms;
        return;
      }
    }
  }
}
