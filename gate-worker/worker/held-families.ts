import type { Event } from "../../flow/events/event.ts";
import { RunContent } from "../../flow/examine/content.ts";
import type { Json } from "../../flow/json.ts";
import { listCommitments } from "../../flow/replay/commitments.ts";
import type { Opening } from "../../ledger/log.ts";
import { type ErasedRanges, FamilyBudget, isErased } from "../core/index.ts";

/** About what the replayer and the checker together keep of an event, apart from its content. */
const BYTES_PER_EVENT = 2000;

interface Held {
  /** Absent once any of it is erased: facts are then taken as recorded. */
  content: RunContent | undefined;
  bytes: number;
  /** The key that opened it. */
  readonly key: string;
  /** Its events that have content. */
  readonly indexes: number[];
}

/** The open families that a replay has in memory, by root run, with their content. */
export class HeldFamilies {
  readonly #held = new Map<string, Held>();
  readonly #budget = new FamilyBudget();
  /** Those that took events since the last `trim`. */
  readonly #used = new Set<string>();

  has(root: string): boolean {
    return this.#held.has(root);
  }

  /** Adds an event's content to its family's, and returns that while it is whole. */
  take(root: string, event: Event, openings: ReadonlyMap<string, Opening>): RunContent | undefined {
    const held = this.#held.get(root) ?? { content: new RunContent(), bytes: 0, key: event.actor, indexes: [] };
    let bytes = BYTES_PER_EVENT;
    const commitments = held.content ? listCommitments(event) : [];
    if (commitments.length > 0) held.indexes.push(event.index);
    for (const commitment of commitments) {
      const content = openings.get(commitment)?.content as Json | undefined;
      if (content === undefined) held.content = undefined;
      else held.content?.add(commitment, content);
      bytes += typeof content === "string" ? content.length : JSON.stringify(content ?? null).length;
    }
    held.bytes += bytes;
    this.#held.set(root, held);
    this.#used.add(root);
    return held.content;
  }

  drop(root: string): void {
    this.#budget.remove(root);
    this.#held.delete(root);
  }

  /** Drops families until the rest fit, and returns their roots. */
  trim(): string[] {
    for (const root of this.#used) {
      const held = this.#held.get(root);
      if (held) this.#budget.use(root, held.key, held.bytes);
    }
    this.#used.clear();
    const dropped = this.#budget.trim();
    for (const root of dropped) this.#held.delete(root);
    return dropped;
  }

  /** The roots of the families that hold content of these events. */
  findErased(ranges: ErasedRanges): string[] {
    const last = ranges.at(-1)?.[1] ?? -1;
    const hasLost = ({ indexes }: Held) => (indexes[0] ?? 0) <= last && indexes.some((at) => isErased(ranges, at));
    return [...this.#held].flatMap(([root, held]) => (hasLost(held) ? root : []));
  }
}
