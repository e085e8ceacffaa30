import { computePin } from "../../flow/content/pin.ts";
import type { Json } from "../../flow/json.ts";
import type { Label } from "../../flow/label.ts";
import { HISTORY } from "../../flow/run/unseen.ts";
import { GateError } from "../client/error.ts";
import type { Run } from "../client/run.ts";
import type { Screening } from "./pre-filter.ts";

/** Something that the model has read from `source` or, without one, has written. */
export interface Entry {
  readonly source?: string;
  readonly content: Json;
  readonly stricter?: Label | undefined;
  readonly screening?: Screening | undefined;
  /** It is left out if the run has seen the same content, from whatever source. */
  readonly ifUnseen?: boolean;
  /** Nobody vouches for it, so it is history unless the gate knows it as a pin or as the base prompt. */
  readonly ifFixed?: true | undefined;
}

/** It can endorse an argument, but only in a run that it has entered itself. Instructions and listings are such. */
const isStanding = ({ source, ifUnseen }: Entry): boolean =>
  ifUnseen === true && source !== undefined && source !== HISTORY && source !== "tool.description";

async function enter(run: Run, { source, content, stricter, screening, ifFixed }: Entry): Promise<void> {
  await (source === undefined ? run.write({ content }) : run.attest({ source, content, stricter, screening, ifFixed }));
}

/** Keeps a run's context level with what its model has read. No call is decided while anything is still to enter. */
export class Context {
  readonly #open: () => Promise<Run>;
  readonly #waiting: Entry[] = [];
  readonly #standing: Entry[] = [];
  readonly #seen = new Set<string>();
  #run: Run | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  /** Called again, `open` gives the same run, or the one that goes on from it. */
  constructor(open: () => Promise<Run>) {
    this.#open = open;
  }

  add(entries: readonly Entry[]): void {
    for (const entry of entries) {
      const digest = computePin(entry.content);
      if (entry.ifUnseen && this.#seen.has(digest)) continue;
      this.#waiting.push(entry);
      if (isStanding(entry)) this.#standing.push(entry);
      this.#seen.add(digest);
    }
  }

  /** Whether this content has entered through this object, or waits to. */
  has(content: Json): boolean {
    return this.#seen.has(computePin(content));
  }

  /** For content that needs no entry: it came through the gate, or holds nothing that the context does not. */
  markSeen(content: Json): void {
    this.#seen.add(computePin(content));
  }

  /** Runs `work` after all work that was given before. */
  after<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => undefined);
    return result;
  }

  /** The same, and once all has entered. */
  level<Result>(work: (run: Run) => Result | Promise<Result>): Promise<Result> {
    const attempt = async () => work(await this.#flush());
    return this.after(() =>
      attempt().catch(async (error) => ((await this.#movesOn(error)) ? attempt() : Promise.reject(error))),
    );
  }

  /** The gate closes a run that is idle, and then refuses all in it. Its conversation goes on in a new one. */
  async #movesOn(error: unknown): Promise<boolean> {
    const refusing = this.#run;
    if (!refusing || !(error instanceof GateError) || error.code !== "conflict") return false;
    const next = await this.#open();
    // A gate that has forgotten the conversation opens a clean run, which lacks what the model has read.
    if (next.id === refusing.id || next.continues === undefined) return false;
    this.#run = next;
    this.#waiting.unshift(...this.#standing.filter((entry) => !this.#waiting.includes(entry)));
    return true;
  }

  async #flush(): Promise<Run> {
    this.#run ??= await this.#open();
    const run = this.#run;
    while (this.#waiting.length > 0) {
      const batch = this.#waiting.map((entry) => ({ entry, digest: entry.ifUnseen && computePin(entry.content) }));
      const asked = batch.flatMap(({ digest }) => digest || []);
      const own = batch.flatMap(({ entry, digest }) => (isStanding(entry) && digest) || []);
      const unseen = new Set(asked.length > 0 ? await run.unseen(asked, own) : []);
      for (const { entry, digest } of batch) {
        if (!digest || unseen.has(digest)) await enter(run, entry);
        this.#waiting.shift();
      }
    }
    return run;
  }
}
