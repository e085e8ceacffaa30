import { LRUCache } from "lru-cache";
import type { Leaf } from "../format/leaf.ts";
import type { StreamRules } from "../log.ts";
import { parseLeaf, selectNewest } from "./events.ts";
import { type Store, tampered } from "./store.ts";
import type { Tree } from "./tree.ts";

const CACHED_STREAMS = 10_000;

/** A stream's newest leaf. */
export interface StreamHead {
  readonly seq: number;
  readonly hash: string;
  readonly index: number;
  readonly time: string;
}

export type StreamState = StreamHead | "new" | "ended";

/** Stream names are short and on one line, so that they fit an index and a column of lines. */
export function isStreamName(name: string): boolean {
  return /^[^\p{Cc}\p{Cs}]{1,256}$/u.test(name);
}

/** Where each stream stands at the committed head: always known for a pinned one, and cached for the others. */
export class StreamHeads {
  readonly rules: StreamRules;
  readonly pinned: Map<string, StreamHead>;
  readonly #recent = new LRUCache<string, StreamState>({ max: CACHED_STREAMS });

  constructor(rules: StreamRules, pinned: Map<string, StreamHead>) {
    this.rules = rules;
    this.pinned = pinned;
  }

  /** A pinned stream that ended long ago looks new here. The mark of its first event stops a write to it. */
  get(stream: string): StreamState | undefined {
    return this.pinned.get(stream) ?? this.#recent.get(stream) ?? (this.rules.pins(stream) ? "new" : undefined);
  }

  /** Undefined if the stream has none, or if that is not known. */
  newestIndex(stream: string): number | undefined {
    const state = this.get(stream);
    return typeof state === "object" ? state.index : undefined;
  }

  after({ entry, hash }: Leaf): StreamState {
    if (this.rules.pins(entry.stream) && this.rules.ends(entry)) return "ended";
    return { seq: entry.seq, hash, index: entry.index, time: entry.time };
  }

  advance(leaves: readonly Leaf[]): void {
    const newest = new Map<string, Leaf>();
    for (const leaf of leaves) newest.set(leaf.entry.stream, leaf);
    for (const [stream, leaf] of newest) this.set(stream, this.after(leaf));
  }

  set(stream: string, state: StreamState): void {
    if (typeof state === "object" && this.rules.pins(stream)) {
      this.pinned.set(stream, state);
    } else {
      this.pinned.delete(stream);
      this.#recent.set(stream, state);
    }
  }

  /** Asks the database about streams that are not pinned in memory. The head must not move meanwhile. */
  async load(store: Store, tree: Tree, streams: readonly string[]): Promise<Map<string, StreamState>> {
    const states = new Map<string, StreamState>(streams.map((stream) => [stream, "new"]));
    const rows = await selectNewest(store, streams, tree.head.size);
    await tree.check(rows);
    for (const row of rows) {
      const leaf = parseLeaf(row);
      const state = this.after(leaf);
      if (leaf.entry.stream !== row.stream || (state !== "ended" && this.rules.pins(row.stream))) {
        throw tampered(row.index, `Event ${row.index} is not the newest of the stream that it is stored under.`);
      }
      states.set(row.stream, state);
    }
    for (const [stream, state] of states) this.set(stream, state);
    return states;
  }
}
