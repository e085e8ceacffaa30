import type { Event } from "../../flow/events/event.ts";
import { GOVERNANCE, ROUTINE, runOfStream } from "../../flow/events/streams.ts";

interface Link {
  readonly seq: number;
  readonly hash: string;
}

/** Follows each stream's chain, and the log's clock. */
export class Chains {
  readonly #open = new Map<string, Link>();
  readonly #closed = new Set<string>();
  readonly #wholeLog: boolean;
  readonly #scattered: boolean;
  #time = "";

  /**
   * In a pack of less than the log from its start, only governance and the runs must be there from theirs.
   * A gap in the routine stream is for `RulesCheck` to judge. A dossier is `scattered`: it holds single events of the other streams.
   */
  constructor(wholeLog: boolean, scattered = false) {
    this.#scattered = scattered;
    this.#wholeLog = wholeLog;
  }

  /** Whether a run of the pack had not ended by the pack's last event. */
  get hasOpenRuns(): boolean {
    return [...this.#open.keys()].some((stream) => runOfStream(stream) !== undefined);
  }

  faultOf({ stream, seq, prev, time, type }: Event, hash: string): string | undefined {
    if (time < this.#time) return `it is back-dated to ${time}, before an earlier event's ${this.#time}`;
    this.#time = time;
    if (this.#closed.has(stream)) return "its run was already closed";
    const last = this.#open.get(stream);
    const mayBeginMidway =
      (last ? (this.#scattered || stream === ROUTINE) && seq > last.seq + 1 : seq > 0) &&
      !this.#wholeLog &&
      stream !== GOVERNANCE &&
      !runOfStream(stream);
    if (!mayBeginMidway && (seq !== (last?.seq ?? -1) + 1 || prev !== (last?.hash ?? null))) {
      return `it does not follow from the last event of ${stream}, so one is missing or changed`;
    }
    if (type === "run.closed") {
      this.#open.delete(stream);
      this.#closed.add(stream);
    } else {
      this.#open.set(stream, { seq, hash });
    }
    return undefined;
  }
}
