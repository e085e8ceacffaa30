import type { Event } from "../../../flow/events/event.ts";
import { anchoringView, witnessQuorum } from "../../../flow/governance/anchoring.ts";
import { AnchorError } from "../../../ledger/anchors/anchor.ts";
import { Mutex } from "../../../ledger/mutex.ts";
import type { Services } from "../../core/index.ts";
import { AnchorBook, type Standing } from "./book.ts";
import { connect } from "./connect.ts";
import { isOnline, isOverdue, type Reach, reachOfAnchors } from "./reach.ts";
import { recordFailure, recordReceipt } from "./record.ts";

export type Attempt = { readonly anchor: string } & (
  | { readonly recorded: Event<"anchor.recorded"> }
  | { readonly error: AnchorError }
);

/** Takes checkpoints to the anchors in force, and records what they answer. */
export class Anchorer {
  readonly book: AnchorBook;
  readonly #services: Services;
  readonly #stopping = new AbortController();
  /** One for each anchor: a witness must get its checkpoints in order, and a slow anchor must hold up no other. */
  readonly #turns = new Map<number, Mutex>();

  constructor(services: Services) {
    this.#services = services;
    this.book = new AnchorBook(services.log, () => [...anchoringView(services.gate.governance).anchors.values()]);
  }

  get reach(): Reach {
    return reachOfAnchors(this.book.standings, witnessQuorum(this.#services.gate.governance));
  }

  get isOverdue(): boolean {
    const { gate, clock } = this.#services;
    return isOverdue(this.book.standings, witnessQuorum(gate.governance), clock());
  }

  /** Gives one checkpoint to each of these, by default to all that are online. A failure is a result, not an error. */
  async anchor(standings = this.book.standings.filter(isOnline)): Promise<Attempt[]> {
    if (standings.length === 0) return [];
    const checkpoint = await this.#services.log.checkpoint();
    return Promise.all(standings.map((standing) => this.submit(standing, checkpoint)));
  }

  submit(standing: Standing, checkpoint: string): Promise<Attempt> {
    const { added } = standing;
    const turn = this.#turns.get(added.index) ?? new Mutex();
    this.#turns.set(added.index, turn);
    return turn.run(() => this.#attempt(standing, checkpoint));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([...this.#turns.values()].map((turn) => turn.run(async () => undefined)));
  }

  async #attempt(before: Standing, checkpoint: string): Promise<Attempt> {
    const { added } = before;
    const { anchor } = added.body;
    const { signal } = this.#stopping;
    try {
      const client = await connect(this.#services, before);
      const recorded = await recordReceipt(this.#services, added, await client.submit(checkpoint, signal));
      await this.book.update();
      return { anchor, recorded };
    } catch (error) {
      if (!(error instanceof AnchorError)) throw error;
      const standing = (await this.book.update()).find((each) => each.added.index === added.index);
      if (standing && standing.failed?.body.fault !== error.code && !signal.aborted) {
        await recordFailure(this.#services, added, error);
        await this.book.update();
      }
      return { anchor, error };
    }
  }
}
