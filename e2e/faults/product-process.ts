import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import type { Cut, FaultyLink } from "../../db/faulty-link.testing.ts";
import { BIN } from "../cli.testing.ts";
import { urlOfAll } from "./cluster.ts";
import type { Disk } from "./disk.ts";
import { inTime } from "./patience.ts";

const PRELOAD = new URL("set-clock.js", import.meta.url);
const READY = /listening on|Following/;

export interface ProcessPlan {
  readonly name: string;
  readonly args: readonly string[];
  /** Its data folder. */
  readonly disk: Disk;
  /** Its own way to each database server. */
  readonly links: readonly FaultyLink[];
  /** Where it answers, unless it is the worker. */
  readonly port?: number;
}

/** The built command, which the rounds start again as a supervisor would, but only after they have ended it. */
export class ProductProcess {
  readonly plan: ProcessPlan;
  /** The end of what it has logged. */
  said = "";
  #child: ChildProcess | undefined;

  constructor(plan: ProcessPlan) {
    this.plan = plan;
    this.setClockBack(0);
  }

  get isRunning(): boolean {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  async start(): Promise<void> {
    const { name, args, disk, links } = this.plan;
    const env = {
      ...process.env,
      DATABASE_URL: urlOfAll(links.map(({ url }) => url)),
      NODE_OPTIONS: `--import=${PRELOAD}`,
      CLOCK_BEHIND_FILE: this.#clockFile,
    };
    const child = spawn(process.execPath, [BIN, ...args, "--data", disk.path], { env });
    this.#child = child;
    child.stderr.on("data", (text) => {
      this.said = this.said.slice(-20_000) + text;
    });
    const ready = new Promise((resolve, reject) => {
      child.stdout.on("data", (text) => READY.test(text) && resolve(undefined));
      child.once("exit", (status) => reject(new Error(`${name} did not start: it exited with ${status}.`)));
    });
    await inTime(`${name} to start`, ready);
  }

  /** Returns its exit status. */
  async end(signal: NodeJS.Signals): Promise<number | null> {
    const child = this.#child;
    if (!child || !this.isRunning) return child?.exitCode ?? null;
    child.kill(signal);
    const [status] = await inTime(`${this.plan.name} to end on ${signal}`, once(child, "exit"));
    return status;
  }

  /** The process ids of its own children. */
  children(): number[] {
    const { stdout } = spawnSync("pgrep", ["-P", String(this.#child?.pid)], { encoding: "utf8" });
    return (stdout.match(/\d+/g) ?? []).map(Number);
  }

  setClockBack(milliseconds: number): void {
    writeFileSync(this.#clockFile, String(milliseconds));
  }

  nextCommit(cut?: Cut): Promise<void> {
    const { name, links } = this.plan;
    const commit = Promise.race(links.map((link) => link.nextCommit(cut)));
    // Only one of the links leads to the primary, and the other must not cut a commit of a later round.
    return inTime(`a commit by ${name}`, commit).finally(() => links.map((link) => link.nextCommit()));
  }

  get #clockFile(): string {
    return `${this.plan.disk.path}.clock`;
  }
}

/** A process that has ended counts as gone even while no one has collected it. */
export function isGone(pid: number): boolean {
  return !/^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);
}
