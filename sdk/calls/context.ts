import { computePin } from "../../flow/content/pin.ts";
import type { Json } from "../../flow/json.ts";
import type { Label } from "../../flow/label.ts";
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
}

async function enter(run: Run, { source, content, stricter, screening }: Entry): Promise<void> {
  await (source === undefined ? run.write({ content }) : run.attest({ source, content, stricter, screening }));
}

/** Keeps a run's context level with what its model has read. No call is decided while anything is still to enter. */
export class Context {
  readonly #open: () => Promise<Run>;
  readonly #waiting: Entry[] = [];
  readonly #seen = new Set<string>();
  #run: Run | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(open: () => Promise<Run>) {
    this.#open = open;
  }

  add(entries: readonly Entry[]): void {
    for (const entry of entries) {
      const digest = computePin(entry.content);
      if (!entry.ifUnseen || !this.#seen.has(digest)) this.#waiting.push(entry);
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
    return this.after(async () => work(await this.#flush()));
  }

  async #flush(): Promise<Run> {
    this.#run ??= await this.#open();
    const run = this.#run;
    while (this.#waiting.length > 0) {
      const batch = this.#waiting.map((entry) => ({ entry, digest: entry.ifUnseen && computePin(entry.content) }));
      const asked = batch.flatMap(({ digest }) => digest || []);
      const unseen = new Set(asked.length > 0 ? await run.unseen(asked) : []);
      for (const { entry, digest } of batch) {
        if (!digest || unseen.has(digest)) await enter(run, entry);
        this.#waiting.shift();
      }
    }
    return run;
  }
}
