import { fork } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { listPath, POLICY_PATH } from "../../flow/change/tree.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { catalogPolicy } from "../../gate-worker/agents/catalog/catalog.ts";
import type { Services } from "../../gate-worker/core/services.ts";
import { createKey } from "../../gate-worker/governance/keys.ts";
import { createSystem } from "../../gate-worker/governance/systems.ts";
import { checkInFull } from "../../gate-worker/integrity/index.ts";
import type { Figure } from "../figure.ts";
import { setUpPayables } from "../speed/payer.ts";
import { type Ledger, onLedger, type Server, type Stage } from "../stage.ts";
import { median, quantile } from "../turns.ts";
import type { Done, Order } from "./noisy.ts";
import { QuietAgent, type Wait } from "./quiet.ts";

const WARM_UP_MS = 2000;

export interface Waits {
  readonly alone: readonly Wait[];
  readonly beside: readonly Wait[];
}

export type Deed = Omit<Order, "url" | "key">;

async function setUp(services: Services) {
  const quiet = await setUpPayables(services, "quiet");
  await setUpPayables(services, "payables");
  const files = new Map([
    [POLICY_PATH, catalogPolicy("email").text],
    [listPath("contacts"), "email,name\nines@example.org,Ines Duarte\n"],
  ]);
  await createSystem(services, CONSOLE, { name: "mail", mode: "enforce", files });
  // Or the daily check would start during some window, as likely one alone as one beside.
  await checkInFull(services);
  const rights = ["gate:payables", "gate:mail", "attest:user.prompt"];
  return { quiet, noisy: (await createKey(services, CONSOLE, { name: "Noisy", rights })).secret };
}

/** A server with two agents, each with its own key and systems. */
export class Scene {
  readonly #stage: Stage;
  readonly #ledger: Ledger;
  readonly #keys: Awaited<ReturnType<typeof setUp>>;
  readonly #noisy = fork(new URL("noisy.ts", import.meta.url));
  #server!: Server;
  quiet!: QuietAgent;

  static async open(stage: Stage, ledger: Ledger): Promise<Scene> {
    const scene = new Scene(stage, ledger, await onLedger(ledger, setUp));
    stage.afterwards(() => scene.#noisy.kill());
    await scene.#hear();
    await scene.#start();
    return scene;
  }

  private constructor(stage: Stage, ledger: Ledger, keys: Awaited<ReturnType<typeof setUp>>) {
    this.#stage = stage;
    this.#ledger = ledger;
    this.#keys = keys;
  }

  async restart(): Promise<void> {
    await this.#server.stop();
    await this.#start();
  }

  /** Has the noisy agent do something. */
  order(deed: Deed): Promise<Done> {
    this.#noisy.send({ ...deed, url: this.#server.url, key: this.#keys.noisy } satisfies Order);
    return this.#hear();
  }

  /** Waits for the worker, whose backlog would slow the baseline and so flatter the ratio. */
  async settle(): Promise<void> {
    for (; ; await setTimeout(100)) {
      const metrics = await (await fetch(`${this.#server.url}/metrics`)).text();
      const lag = /^flowledger_worker_lag_events\S* (\d+)/m.exec(metrics)?.[1];
      if (lag === undefined) throw new Error(`The worker's lag is not among the metrics: ${metrics.slice(0, 200)}`);
      if (lag === "0") return;
    }
  }

  /** A window beside the deed, and then one of the same length alone. */
  async takeTurn(deed: Deed): Promise<Waits & { readonly done: Done }> {
    let [done, ms]: [Done, number] = [[], 0];
    const beside = await this.quiet.payDuring(async () => {
      const start = performance.now();
      done = await this.order(deed);
      ms = performance.now() - start;
    });
    await this.settle();
    return { beside, done, alone: await this.quiet.payDuring(() => setTimeout(ms)) };
  }

  async #start(): Promise<void> {
    this.#server = await this.#stage.serve(this.#ledger);
    this.quiet = new QuietAgent(this.#server.url, this.#keys.quiet);
    await this.quiet.payDuring(() => setTimeout(WARM_UP_MS));
    await this.settle();
  }

  #hear(): Promise<Done> {
    return new Promise((resolve, reject) => {
      const fail = () => reject(new Error("The noisy agent failed."));
      this.#noisy.once("exit", fail).once("message", (done: Done) => {
        this.#noisy.off("exit", fail);
        resolve(done);
      });
    });
  }
}

export function compare(row: string, turns: readonly (Waits & { readonly done?: Done })[]): Figure[] {
  const alone = turns.flatMap((turn) => turn.alone.map(({ ms }) => ms));
  const beside = turns.flatMap((turn) => turn.beside.map(({ ms }) => ms));
  const done = turns.flatMap((turn) => turn.done ?? []);
  const figures = (name: string, share: number, atMost?: number): Figure[] => [
    { name: `${row}: ${name} alone, ms`, value: quantile(alone, share) },
    { name: `${row}: ${name} beside, ms`, value: quantile(beside, share) },
    ...(atMost
      ? [{ name: `${row}: ${name} beside / alone`, value: quantile(beside, share) / quantile(alone, share), atMost }]
      : []),
  ];
  const noise = [
    { name: `${row}: times done`, value: done.length },
    { name: `${row}: once, median ms`, value: median(done) },
  ];
  return [
    ...(done.length > 0 ? noise : []),
    { name: `${row}: decisions timed beside it`, value: beside.length },
    ...figures("median", 0.5),
    ...figures("p99", 0.99, 3),
    ...figures("longest wait", 1, 5),
  ];
}
