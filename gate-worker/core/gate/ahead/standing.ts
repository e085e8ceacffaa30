import type { Lists } from "../../../../flow/examine/content.ts";
import type { SessionState } from "../session.ts";

/**
 * All that facts about content depend on, as it was at one moment. A refusal is passed on only once its batch is
 * committed, so the moment of a script is part of the log, and a family with as many events has the same events.
 */
export class Standing {
  readonly #events: number;
  /** Without new events, only an erasure changes it. */
  readonly #contents: number;
  readonly #rules: number;
  /** Each version of a system's tree has its own, and an erasure replaces it. */
  readonly #lists: Lists;

  constructor({ live, governance, lists }: SessionState) {
    this.#events = live.history.length;
    this.#contents = live.salts.size;
    this.#rules = governance.rulesVersion;
    this.#lists = lists;
  }

  holdsIn({ live, governance, lists }: SessionState): boolean {
    const isSameFamily = live.history.length === this.#events && live.salts.size === this.#contents;
    return isSameFamily && governance.rulesVersion === this.#rules && lists === this.#lists;
  }
}
