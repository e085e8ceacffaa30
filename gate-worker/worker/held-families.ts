import type { Event } from "../../flow/events/event.ts";
import { RunContent } from "../../flow/examine/content.ts";
import type { Json } from "../../flow/json.ts";
import { listCommitments } from "../../flow/replay/commitments.ts";
import type { Opening } from "../../ledger/log.ts";

const MOST_BYTES = 64 * 2 ** 20;
/** About what the replayer and the checker together keep of an event, apart from its content. */
const BYTES_PER_EVENT = 2000;

interface Held {
  /** Absent once any of it is erased: facts are then taken as recorded. */
  content: RunContent | undefined;
  bytes: number;
}

/** The open families that a replay has in memory, by root run, least recently used first, with their content. */
export class HeldFamilies {
  readonly #held = new Map<string, Held>();
  #bytes = 0;

  has(root: string): boolean {
    return this.#held.has(root);
  }

  /** Adds an event's content to its family's, and returns that while it is whole. */
  take(root: string, event: Event, openings: ReadonlyMap<string, Opening>): RunContent | undefined {
    const held = this.#held.get(root) ?? { content: new RunContent(), bytes: 0 };
    let bytes = BYTES_PER_EVENT;
    for (const commitment of held.content ? listCommitments(event) : []) {
      const content = openings.get(commitment)?.content as Json | undefined;
      if (content === undefined) held.content = undefined;
      else held.content?.add(commitment, content);
      bytes += typeof content === "string" ? content.length : JSON.stringify(content ?? null).length;
    }
    held.bytes += bytes;
    this.#bytes += bytes;
    this.#held.delete(root);
    this.#held.set(root, held);
    return held.content;
  }

  drop(root: string): void {
    this.#bytes -= this.#held.get(root)?.bytes ?? 0;
    this.#held.delete(root);
  }

  /** Drops families until the rest fit, and returns their roots. The latest stays whatever its size. */
  trim(): string[] {
    const dropped: string[] = [];
    for (const root of this.#held.keys()) {
      if (this.#bytes <= MOST_BYTES || this.#held.size === 1) break;
      this.drop(root);
      dropped.push(root);
    }
    return dropped;
  }

  clear(): string[] {
    const roots = [...this.#held.keys()];
    for (const root of roots) this.drop(root);
    return roots;
  }
}
