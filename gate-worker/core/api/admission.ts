import type { ServerResponse } from "node:http";
import { LIMITS } from "../../../flow/limits.ts";
import { queueFull } from "../../../ledger/write/queue.ts";
import { Shares } from "../../../ledger/write/shares.ts";

/** For all requests of one kind, from their first byte until their reply has left. */
export const MAX_ADMITTED_BYTES = 64 * 2 ** 20;
/** What a request counts for beside its body: its headers, its socket and what waits on it. */
export const BYTES_PER_REQUEST = 16 * 1024;

/** One request's part of its sender's share. Whatever would take the sender past that throws `queue-full`. */
export class Ticket {
  readonly #shares: Shares;
  readonly #sender: string;
  #bytes = 0;

  /** `declared` is the length that the request announces. A body of unknown length `grow`s as it comes. */
  constructor(shares: Shares, sender: string, declared = 0) {
    this.#shares = shares;
    this.#sender = sender;
    this.grow(BYTES_PER_REQUEST + declared);
  }

  grow(bytes: number): void {
    if (!this.#shares.take(this.#sender, bytes)) throw queueFull();
    this.#bytes += bytes;
  }

  /** A small request can have a large reply, which then takes the place of its body. */
  holdReply(length: number): void {
    const more = Math.min(length, LIMITS.requestBytes) - this.#bytes;
    if (more > 0) this.grow(more);
  }

  /** Call when the work is done. A reply is held in memory until it is read, so the share is too. */
  leave(reply: ServerResponse | undefined): void {
    // A reply that waits behind another on its connection may never close. Node bounds those itself.
    if (reply?.socket && !reply.socket.destroyed) reply.once("close", () => this.#giveBack());
    else this.#giveBack();
  }

  #giveBack(): void {
    this.#shares.giveBack(this.#sender, this.#bytes);
    this.#bytes = 0;
  }
}

/** Each kind of request has its own room, so that no flood of one shuts out another. */
export class Admission {
  /** By key. */
  readonly writes = new Shares(MAX_ADMITTED_BYTES);
  /** By key. Long polls are among them. */
  readonly reads = new Shares(MAX_ADMITTED_BYTES);
  /** By address: pages, sign-in, the log's files, and keys that are not known yet. */
  readonly others = new Shares(MAX_ADMITTED_BYTES);
}
