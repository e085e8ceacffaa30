import { rootRunId } from "../../flow/events/streams.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Run } from "../client/run.ts";

/** These bound accidents, such as a loop or a leak. They are no sandbox. */
export interface Limits {
  /** Kernels and child servers that are open at once in this process. */
  readonly count: number;
  /** A kernel's operations, or the requests to a child server. */
  readonly steps: number;
  readonly memoryBytes: number;
  readonly idleMs: number;
}

export const DEFAULT_LIMITS: Limits = { count: 256, steps: 10_000, memoryBytes: 1024 ** 3, idleMs: 30 * 60_000 };

export interface Resident {
  close(): void | Promise<void>;
}

/** How a resident is held to its limits. Each throws once the limit is passed, and the resident is then ended. */
export interface Meter {
  step(): void;
  weigh(bytes: number): void;
}

const admitted = new Set<Residence<Resident>>();

/** The one door. It admits a kernel or a child server when it is first used, and again after it has been idle. */
export class Residence<Kind extends Resident> implements Meter {
  readonly run: string;
  readonly #limits: Limits;
  readonly #start: () => Promise<Kind>;
  #resident: Promise<Kind> | undefined;
  #ended: Refusal | undefined;
  #idle: NodeJS.Timeout | undefined;
  #users = 0;
  #steps = 0;

  constructor(run: string, limits: Partial<Limits>, start: () => Promise<Kind>) {
    const given = Object.entries(limits).filter(([, limit]) => limit !== undefined);
    this.run = run;
    this.#limits = { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
    this.#start = start;
  }

  async use<Result>(work: (resident: Kind) => Result | Promise<Result>): Promise<Result> {
    const resident = this.#admit();
    clearTimeout(this.#idle);
    this.#users++;
    try {
      return await work(await resident);
    } catch (error) {
      throw this.#ended ?? error;
    } finally {
      if (--this.#users === 0) this.#idle = setTimeout(() => void this.vacate(), this.#limits.idleMs).unref();
    }
  }

  step(): void {
    if (this.#ended) throw this.#ended;
    if (++this.#steps > this.#limits.steps) this.#exceed(`took more than ${this.#limits.steps} steps (steps)`);
  }

  weigh(bytes: number): void {
    const { memoryBytes } = this.#limits;
    if (bytes > memoryBytes) this.#exceed(`held more than ${memoryBytes} bytes (memoryBytes)`);
  }

  /** Closes the resident. The next use admits a new one. */
  async vacate(): Promise<void> {
    const resident = this.#resident;
    this.#resident = undefined;
    clearTimeout(this.#idle);
    admitted.delete(this);
    await (await resident?.catch(() => undefined))?.close();
  }

  end(why = new Refusal("conflict", "Its run has ended.")): Promise<void> {
    this.#ended ??= why;
    return this.vacate();
  }

  #exceed(what: string): never {
    const refusal = new Refusal("limit", `The kernel or server ${what}, and was ended.`);
    void this.end(refusal);
    throw refusal;
  }

  #admit(): Promise<Kind> {
    if (this.#ended) throw this.#ended;
    if (this.#resident) return this.#resident;
    const { count } = this.#limits;
    if (admitted.size >= count) throw new Refusal("limit", `At most ${count} kernels and servers are open (count).`);
    admitted.add(this);
    const starting = this.#start();
    this.#resident = starting;
    starting.catch(() => (this.#resident === starting ? this.vacate() : undefined));
    return starting;
  }
}

/** Ends what a run holds and, for a root run, what its descendants hold. */
export async function endResidents(run: string): Promise<void> {
  const held = [...admitted].filter((residence) => residence.run === run || rootRunId(residence.run) === run);
  await Promise.all(held.map((residence) => residence.end()));
}

/** After a failure: the gate may have closed the run, for the console or for being idle. */
export async function endResidentsIfClosed(run: Run): Promise<void> {
  const state = await run.state().catch(() => undefined);
  if (state?.closed) await endResidents(run.id);
}
