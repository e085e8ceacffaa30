import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Services } from "../../gate-worker/core/index.ts";
import { answerBackground, tellBackground } from "./answer-background.ts";
import { watchLoad } from "./gate-load.ts";
import { type Door, PULSE_MS, type Settings, type ToGate } from "./messages.ts";

const MAIN = new URL(`./background-main${extname(import.meta.url)}`, import.meta.url);

const RESTART_MS = 1000;
const STOP_MS = 10_000;
/** Two minutes' worth, after which it is taken to hang, and is killed. */
const MAX_MISSED_PULSES = 24;

/** Keeps the background process running, from the gate's. */
export class Background {
  /** Absent while it starts. */
  door: Door | undefined;
  restarts = 0;
  /** Resident, in bytes, as of its last pulse. */
  memory = 0;
  readonly #services: Services;
  readonly #settings: Settings;
  readonly #databaseUrl: string;
  readonly #stopping = new AbortController();
  #child: ChildProcess | undefined;
  #ended: Promise<unknown> = Promise.resolve();

  constructor(services: Services, origin: string, databaseUrl: string) {
    this.#services = services;
    this.#settings = { folder: services.folder, publicUrl: services.publicUrl, origin };
    this.#databaseUrl = databaseUrl;
  }

  /** The first start must succeed, so that a wrong setting stops the server. Later ones are tried until one does. */
  async start(): Promise<void> {
    await this.#launch();
    void this.#restartWhenEnded();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    const child = this.#child;
    if (!child) return;
    if (this.door) {
      tellBackground(child, { kind: "stop" });
      await Promise.race([this.#ended, setTimeout(STOP_MS, undefined, { ref: false })]);
    }
    child.kill("SIGKILL");
    await this.#ended;
  }

  #launch(): Promise<void> {
    const env = { ...process.env, DATABASE_URL: this.#databaseUrl };
    const child = fork(MAIN, [JSON.stringify(this.#settings)], { env });
    answerBackground(child, this.#services.log);
    this.#child = child;
    const stopWatching = this.#watch(child);
    const stopTelling = watchLoad((isBusy) => this.door && tellBackground(child, { kind: "load", isBusy }));
    this.#ended = new Promise((resolve) => {
      child.on("error", resolve).on("close", (status, signal) => resolve(signal ?? `status ${status}`));
    }).finally(() => {
      stopWatching();
      stopTelling();
      this.door = undefined;
      this.memory = 0;
    });
    return new Promise((resolve, reject) => {
      child.on("message", (message: ToGate) => {
        if (message.kind === "failed") reject(Object.assign(new Error(), message.failure));
        if (message.kind !== "ready") return;
        this.door = message.door;
        resolve();
      });
      void this.#ended.then((how) => reject(new Error(`The background process ended as it started (${how}).`)));
    });
  }

  /** Counts pulses and not time, so that a host that was asleep kills nothing as it wakes. */
  #watch(child: ChildProcess): () => void {
    let missed = 0;
    child.on("message", (message: ToGate) => {
      missed = 0;
      if (message.kind === "pulse") this.memory = message.memory;
    });
    const timer = setInterval(() => {
      missed += 1;
      if (this.door && missed > MAX_MISSED_PULSES) child.kill("SIGKILL");
    }, PULSE_MS);
    return () => clearInterval(timer);
  }

  async #restartWhenEnded(): Promise<void> {
    const { logger } = this.#services;
    const { signal } = this.#stopping;
    for (;;) {
      const how = await this.#ended;
      if (!signal.aborted) logger.error(`The background process ended (${how}), and will be started again`);
      await setTimeout(RESTART_MS, undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      this.restarts += 1;
      await this.#launch().catch((error) => signal.aborted || logger.error(error.message));
    }
  }
}
