import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import type { Acknowledgement, Promised } from "./history.ts";
import { PATIENCE_MS } from "./patience.ts";

const RETRY_MS = 60;

export interface Call {
  readonly path: string;
  readonly secret?: string;
  /** With a key it is a write. */
  readonly key?: string;
  readonly body?: unknown;
  /** It repeats a write that was acknowledged long ago. */
  readonly isOld?: boolean;
}

export interface Answer {
  /** 0 if the connection failed. */
  readonly status: number;
  readonly text: string;
  readonly isFirst: boolean;
}

/** The clients' side of the wire: it tries until an instance answers, and keeps what was acknowledged. */
export class Traffic {
  inFlight = 0;
  /** Counted since the start. `recovered` writes had landed, though their sender was left without an answer. */
  readonly counts = { acknowledged: 0, failed: 0, recovered: 0 };
  readonly #ports: readonly number[];
  readonly #agent = new Agent({ keepAlive: true });
  #acknowledgements: Acknowledgement[] = [];
  #isClosed = false;

  constructor(ports: readonly number[]) {
    this.#ports = ports;
  }

  takeAcknowledgements(): Acknowledgement[] {
    return this.#acknowledgements.splice(0);
  }

  /** One attempt, at one instance. */
  async send(instance: number, { path, secret, key, body }: Call): Promise<Answer> {
    if (this.#isClosed) throw new Error("The rounds have ended.");
    const payload = key === undefined ? undefined : JSON.stringify(body ?? {});
    const headers = { authorization: `Bearer ${secret}`, ...(key && { "idempotency-key": key }) };
    const target = { host: "127.0.0.1", port: this.#ports[instance % this.#ports.length], agent: this.#agent };
    const signal = AbortSignal.timeout(PATIENCE_MS / 2);
    try {
      const response = await new Promise((resolve, reject) => {
        const options = { ...target, path, headers, signal, method: key ? "POST" : "GET" };
        request(options, resolve).on("error", reject).end(payload);
      });
      const isFirst = response.headers["idempotent-replayed"] === "false";
      return { status: response.statusCode, text: await text(response), isFirst };
    } catch {
      if (signal.aborted) throw new Error(`${path} was neither answered nor refused.`);
      return { status: 0, text: "", isFirst: false };
    }
  }

  /** Goes from instance to instance while there is a 503 or no answer. Any other failure is the product's fault. */
  async insist(instance: number, call: Call): Promise<Answer & { readonly wasRetried: boolean }> {
    for (let attempt = 0; ; attempt += 1) {
      if (call.key) this.inFlight += 1;
      const answer = await this.send(instance + attempt, call).finally(() => call.key && this.inFlight--);
      if (answer.status === 200) return { ...answer, wasRetried: attempt > 0 };
      if (answer.status !== 0 && answer.status !== 503) throw new Error(`${call.path} was answered ${answer.text}`);
      this.counts.failed += 1;
      await setTimeout(RETRY_MS * Math.min(attempt, 5));
    }
  }

  /** Sends a write to each of `instances` at once, under one key, and returns the reply. */
  async write(instances: readonly number[], call: Call, promisedBy: (reply) => Promised[]) {
    const answers = await Promise.all(instances.map((instance) => this.insist(instance, call)));
    for (const { text: reply, isFirst } of answers) {
      this.acknowledge({ key: call.key, reply, isFirst, promised: promisedBy(JSON.parse(reply)) });
    }
    if (answers.some(({ wasRetried }) => wasRetried) && !answers.some(({ isFirst }) => isFirst) && !call.isOld) {
      this.counts.recovered += 1;
    }
    return JSON.parse(answers[0].text);
  }

  acknowledge(acknowledgement: Acknowledgement): void {
    this.#acknowledgements.push(acknowledgement);
    this.counts.acknowledged += 1;
  }

  close(): void {
    this.#isClosed = true;
    this.#agent.destroy();
  }
}
