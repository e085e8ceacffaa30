import { textDigest } from "../format/commitment.ts";
import { LedgerError } from "../format/error.ts";
import { FORMAT_VERSION, type Leaf } from "../format/leaf.ts";
import type { ContentRef, Draft, HashedContent, Transaction } from "../log.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { isStreamName, type StreamHeads, type StreamState } from "../store/stream-heads.ts";
import { encodeLeaf } from "./encode-leaf.ts";
import { hashContent } from "./hash-content.ts";

/** Where a write starts: the committed head, and the writes before it in its batch. */
export interface Position {
  readonly time: string;
  readonly next: number;
  readonly heads: StreamHeads;
  stateOf(stream: string): StreamState | undefined;
}

/** Collects what one `decide` does, apart from its batch, so that undoing it is dropping this. */
export class StagedWrite implements Transaction {
  readonly time: string;
  readonly first: number;
  readonly leaves: Leaf[] = [];
  readonly items = new Map<string, string>();
  readonly texts = new Map<string, string>();
  readonly erasures: ContentRef[] = [];
  readonly streams = new Map<string, StreamState>();
  /** Streams whose heads were not loaded. They were taken to be new, so the write has to be decided again. */
  readonly unknownStreams: string[] = [];
  bytes = 0;
  readonly #position: Position;
  #ended = false;

  constructor(position: Position) {
    this.#position = position;
    this.time = position.time;
    this.first = position.next;
  }

  get next(): number {
    return this.first + this.leaves.length;
  }

  /** From here on its rows are being built, and a late change would be lost or only half stored. */
  end(): void {
    this.#ended = true;
  }

  commit(content: unknown, salt?: Uint8Array): string {
    const hashed = hashContent(content, salt);
    this.store(hashed);
    return hashed.commitment;
  }

  store({ commitment, salt, json, bytes }: HashedContent): void {
    this.#mustBeOpen();
    this.items.set(commitment, salt + json);
    this.bytes += bytes;
  }

  keep(text: string): string {
    this.#mustBeOpen();
    if (text.includes("\0")) throw new LedgerError("malformed", "A permanent text cannot hold a NUL character.");
    const digest = textDigest(nodeSha256, text);
    this.texts.set(digest, text);
    this.bytes += text.length;
    return digest;
  }

  erase(refs: readonly ContentRef[]): void {
    this.#mustBeOpen();
    for (const ref of refs) {
      if (!Number.isSafeInteger(ref.at)) throw new LedgerError("not-found", `There is no event ${ref.at}.`);
      this.erasures.push(ref);
    }
  }

  append({ stream, type, actor, body }: Draft): Leaf {
    this.#mustBeOpen();
    const state = this.streams.get(stream) ?? this.#stateBefore(stream);
    if (state === "ended") throw new LedgerError("stream-ended", `The stream ${stream} has ended.`);
    const seq = state === "new" ? 0 : state.seq + 1;
    const prev = state === "new" ? null : state.hash;
    const { next: index, time } = this;
    const leaf = encodeLeaf({ actor, body, index, prev, seq, stream, time, type, v: FORMAT_VERSION });
    this.leaves.push(leaf);
    this.streams.set(stream, this.#position.heads.after(leaf));
    this.bytes += leaf.text.length;
    return leaf;
  }

  #mustBeOpen(): void {
    if (this.#ended) throw new TypeError("A transaction cannot be used after `decide` has returned.");
  }

  #stateBefore(stream: string): StreamState {
    const state = this.#position.stateOf(stream);
    if (state !== undefined && state !== "new") return state;
    if (!isStreamName(stream)) {
      throw new LedgerError("malformed", "A stream's name has 1 to 256 characters, and no control character.");
    }
    if (state === undefined) this.unknownStreams.push(stream);
    return "new";
  }
}
