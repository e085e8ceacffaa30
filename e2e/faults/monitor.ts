import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Pace } from "./pace.ts";
import { until } from "./patience.ts";
import type { Stage } from "./stage.ts";
import type { Traffic } from "./traffic.ts";

const CHECKPOINT = { path: "/log/checkpoint" };

/** Collects checkpoints as an outside monitor would, all through each fault, and those in the data folders too. */
export class Monitor {
  refusals = 0;
  readonly #stage: Stage;
  readonly #traffic: Traffic;
  readonly #seen = new Set<string>();

  constructor(stage: Stage, traffic: Traffic) {
    this.#stage = stage;
    this.#traffic = traffic;
  }

  async watch(instance: number, pace: Pace): Promise<never> {
    for (;;) await pace.step(60, () => this.#ask(instance));
  }

  /** Every instance must sign again by the end of a round. */
  async take(): Promise<string[]> {
    for (const [instance, { plan }] of this.#stage.instances.entries()) {
      await until(`a checkpoint from ${plan.name}`, () => this.#ask(instance));
    }
    const files = this.#stage.processes.map(({ plan }) => join(plan.disk.path, "checkpoint")).filter(existsSync);
    const notes = new Set([...this.#seen, ...files.map((file) => readFileSync(file, "utf8"))]);
    this.#seen.clear();
    return [...notes];
  }

  async #ask(instance: number): Promise<boolean> {
    const { status, text } = await this.#traffic.send(instance, CHECKPOINT);
    if (status === 200) this.#seen.add(text);
    else if (status === 503) this.refusals += 1;
    else if (status !== 0) throw new Error(`${CHECKPOINT.path} was answered ${text}`);
    return status === 200;
  }
}
