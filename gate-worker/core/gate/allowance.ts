import type { Meter } from "../../../flow/examine/content.ts";
import { isList, type Json } from "../../../flow/json.ts";
import { LIMITS } from "../../../flow/limits.ts";

/** In characters studied. The slowest study, the search for links in HTML, takes a few milliseconds for this many. */
const INLINE = 8192;
/** How many characters can be hashed or copied in the time that one is studied. */
const SKIMMED_PER_STUDIED = 16;
/** A write that is stopped after its first event has to load its family again, so from then on it may do more. */
const AFTER_FIRST_EVENT = 3 * INLINE;
/** A list, a record or a number costs about as much as a short text. */
const CHARACTERS_PER_PART = 8;

/** A request that is larger is not even tried on the gate's thread. */
export const LARGE_REQUEST_BYTES = (INLINE * SKIMMED_PER_STUDIED) / 2;

/** The write is to leave the queue, and come again when a thread has examined its content. */
export class TooLarge extends Error {}

/** What is left of `room`. Negative as soon as the content outgrows it, so the walk is as short as the room is small. */
function leave(content: Json, room: number, depth: number): number {
  if (typeof content === "string") return room - CHARACTERS_PER_PART - content.length;
  let left = room - CHARACTERS_PER_PART;
  if (typeof content !== "object" || content === null) return left;
  if (depth > LIMITS.nesting) return -1;
  if (isList(content)) {
    for (let at = 0; at < content.length && left >= 0; at++) left = leave(content[at] ?? null, left, depth + 1);
    return left;
  }
  for (const name in content) {
    left = leave(content[name] ?? null, left - name.length, depth + 1);
    if (left < 0) break;
  }
  return left;
}

export const isSmall = (content: Json, most = INLINE): boolean => leave(content, most, 0) >= 0;

/** The work on content that one write may do on the gate's thread. Past it, `TooLarge` is thrown before the work is done. */
export class Allowance implements Meter {
  #left = INLINE;

  study(content: Json): void {
    this.#left = leave(content, this.#left, 0);
    if (this.#left < 0) throw new TooLarge();
  }

  skim(content: Json): void {
    this.#left = Math.floor(leave(content, this.#left * SKIMMED_PER_STUDIED, 0) / SKIMMED_PER_STUDIED);
    if (this.#left < 0) throw new TooLarge();
  }

  extend(): void {
    this.#left += AFTER_FIRST_EVENT;
  }
}
