import { fileURLToPath } from "node:url";
import type { Piscina } from "piscina";
import { LedgerError } from "../../../ledger/format/error.ts";
import { type Line, openLine } from "./line.ts";

export interface ThreadOptions {
  /** A module whose default export takes a `Task`. List it among the programs in `cli/setup/bundle.js`. */
  readonly program: URL;
  /** At least two, so that one key can never have them all. */
  readonly count: number;
  /** A job that takes longer is refused, and its thread is ended. */
  readonly patienceMs: number;
}

export interface Task<Job> {
  readonly job: Job;
  readonly line?: Line | undefined;
}

interface Order {
  /** Whose turn it takes. */
  readonly key: string;
  /** Jobs with the same home go to the same thread while that is free. */
  readonly home?: number | undefined;
  /** What the job can `ask` for. */
  readonly supply?: object | undefined;
}

/** A program beside a module, in the source or in the bundle. */
export const findProgram = (name: string, beside: string): URL => new URL(name + beside.slice(-".ts".length), beside);

const LOADER = "from-source.js";
/** A thread that has had no job for so long ends, and gives back its memory. */
const IDLE_MS = 5 * 60_000;
/** Where cores are short, the gate's thread and the database go first. Only Linux has a priority for each thread. */
const NICE = process.platform === "linux" ? 10 : 0;
/** How many homes are remembered. */
const HOMES = 1024;

/** Each is a pool of one, because what a job has worked out stays in its thread. */
interface Thread {
  pool?: Piscina;
  /** Whose job it has. */
  key?: string | undefined;
}

interface Waiter {
  readonly home: number | undefined;
  start(thread: Thread): void;
}

/** Threads that keys take turns at. They start when first needed, and never keep the process alive. */
export class Threads<Job> {
  readonly #options: ThreadOptions;
  readonly #threads: Thread[];
  /** By key, in the order of their turns. */
  readonly #waiting = new Map<string, Waiter[]>();
  readonly #homes = new Map<number, Thread>();

  constructor(options: ThreadOptions) {
    this.#options = options;
    this.#threads = Array.from({ length: options.count }, () => ({}));
  }

  /** Rejects with `unavailable` if the job throws, or its thread dies or hangs. */
  async run<Result>(job: Job, { key, home, supply }: Order): Promise<Result> {
    const thread = await new Promise<Thread>((start) => {
      if (!this.#waiting.get(key)?.push({ home, start })) this.#waiting.set(key, [{ home, start }]);
      this.#dispatch();
    });
    return this.#runOn<Result>(thread, job, supply).finally(() => {
      thread.key = undefined;
      this.#sendBack(key);
      this.#dispatch();
    });
  }

  /** Gives a job to each thread that is running, after the one that it has. Nobody waits for it. */
  tellAll(job: Job): void {
    for (const { pool } of this.#threads) if (pool?.threads.length) pool.run({ job }).catch(() => {});
  }

  #dispatch(): void {
    for (const [key, waiters] of [...this.#waiting]) {
      const free = this.#threads.filter((thread) => thread.key === undefined);
      const isGreedy = this.#threads.filter((thread) => thread.key === key).length >= this.#threads.length - 1;
      const waiter = free[0] && !isGreedy ? waiters.shift() : undefined;
      if (!waiter) continue;
      const thread = this.#choose(free, waiter.home);
      thread.key = key;
      this.#sendBack(key);
      waiter.start(thread);
    }
  }

  #sendBack(key: string): void {
    const waiters = this.#waiting.get(key);
    this.#waiting.delete(key);
    if (waiters?.length) this.#waiting.set(key, waiters);
  }

  #choose(free: readonly Thread[], home: number | undefined): Thread {
    const known = home === undefined ? undefined : this.#homes.get(home);
    const thread = (known && free.includes(known) ? known : free[0]) as Thread;
    if (home === undefined) return thread;
    this.#homes.delete(home);
    this.#homes.set(home, thread);
    for (const oldest of this.#homes.keys()) if (this.#homes.size <= HOMES || !this.#homes.delete(oldest)) break;
    return thread;
  }

  async #runOn<Result>(thread: Thread, job: Job, supply: object | undefined): Promise<Result> {
    const { patienceMs } = this.#options;
    const failure = new AbortController();
    const timer = setTimeout(() => failure.abort(), patienceMs);
    const { line, close } = supply ? openLine(supply, (error) => failure.abort(error)) : {};
    try {
      thread.pool ??= await this.#start();
      const transferList = (line ? [line.port] : []) as never;
      return await thread.pool.run({ job, line } satisfies Task<Job>, { transferList, signal: failure.signal });
    } catch (cause) {
      const isLate = failure.signal.reason?.name === "AbortError";
      const what = isLate ? `took more than ${patienceMs / 1000} seconds` : "failed";
      throw new LedgerError("unavailable", `Examining the content ${what}, so it was not recorded.`, {
        cause,
      });
    } finally {
      clearTimeout(timer);
      close?.();
    }
  }

  async #start(): Promise<Piscina> {
    const { Piscina } = await import("piscina");
    const { program } = this.#options;
    const isSource = program.pathname.endsWith(".ts");
    const pool = new Piscina({
      filename: fileURLToPath(isSource ? new URL(LOADER, import.meta.url) : program),
      workerData: program.href,
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: IDLE_MS,
      niceIncrement: NICE,
      execArgv: [],
      recordTiming: false,
    });
    // A thread that dies between two jobs has failed nobody, and the next job starts another.
    return pool.on("error", () => {});
  }
}
