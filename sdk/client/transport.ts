import { hash, randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import { parseExact, stringifyExact } from "../../flow/content/exact-json.ts";
import type { Mode } from "../../flow/events/scalars.ts";
import { dateKey } from "../../flow/wire/dated-key.ts";
import { GateError } from "./error.ts";

export interface ConnectOptions {
  /** By default `FLOWLEDGER_URL`. */
  readonly url?: string | undefined;
  /** By default `FLOWLEDGER_KEY`. */
  readonly key?: string | undefined;
  /** How long one request may take, with its retries. By default 10 seconds. */
  readonly timeoutMs?: number | undefined;
  readonly fetch?: ((url: string, init: RequestInit) => Response | Promise<Response>) | undefined;
}

export interface Sending {
  /** A write that is sent again with this gets its first reply, in any process, for at least 30 days. It is never run twice. */
  readonly idempotencyKey?: string | undefined;
}

export interface Answer<Reply> {
  readonly reply: Reply;
  /** Another sender may have had this reply before. */
  readonly repeated: boolean;
}

const DEFAULT_TIMEOUT_MS = 10_000;
const YOUNG_KEY_MS = 3_600_000;
const RETRY_DELAYS_MS = [50, 250, 1000];
const RETRIED_STATUSES = new Set([429, 502, 503, 504]);

const problem = z.object({ code: z.string(), detail: z.string() });

function required(value: string | undefined, option: string, variable: string): string {
  const given = value ?? process.env[variable];
  if (!given) throw new GateError("invalid", `Set ${variable}, or pass "${option}". "flowledger init" prints both.`);
  return given.trim();
}

const mayPass = ({ code, status }: GateError): boolean => code === "unreachable" || RETRIED_STATUSES.has(status ?? 0);

/** By gate and key, and then by system. It outlives a client, since many programs make one for each turn. */
const lastModes = new Map<string, Map<string, HeardMode>>();

/** JSON over HTTP. Every write carries an idempotency key, so sending it again is always safe. */
export class Transport {
  /** The same for every client of one gate with one key. */
  readonly identity: string;
  /** What the gate last said of each system. */
  readonly modes: Map<string, HeardMode>;
  readonly #base: string;
  readonly #key: string;
  readonly #timeoutMs: number;
  readonly #fetch: NonNullable<ConnectOptions["fetch"]>;

  constructor(options: ConnectOptions) {
    const url = required(options.url, "url", "FLOWLEDGER_URL");
    if (!/^https?:\/\//i.test(url))
      throw new GateError("invalid", "The gate's URL must start with http:// or https://.");
    this.#base = `${url.replace(/\/+$/, "")}/v1`;
    this.#key = required(options.key, "key", "FLOWLEDGER_KEY");
    this.identity = hash("sha256", `${this.#base} ${this.#key}`);
    this.modes = lastModes.get(this.identity) ?? new Map();
    lastModes.set(this.identity, this.modes);
    this.#timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.#fetch = options.fetch ?? ((target, init) => fetch(target, init));
  }

  async get<Reply>(
    path: string,
    schema: z.ZodType<Reply>,
    { waitMs = 0, signal }: { readonly waitMs?: number; readonly signal?: AbortSignal | undefined } = {},
  ): Promise<Reply> {
    return (await this.#send(path, schema, { method: "GET", signal: signal ?? null }, waitMs)).reply;
  }

  async post<Reply>(path: string, body: object, schema: z.ZodType<Reply>, sending?: Sending): Promise<Reply> {
    return (await this.exchange(path, body, schema, sending)).reply;
  }

  /** Sending the same again changes nothing more, so it needs no idempotency key. */
  async put<Reply>(
    path: string,
    file: { type: string; body: string | Blob },
    schema: z.ZodType<Reply>,
    waitMs: number,
  ): Promise<Reply> {
    const init = { method: "PUT", headers: { "content-type": file.type }, body: file.body };
    return (await this.#send(path, schema, init, waitMs)).reply;
  }

  async exchange<Reply>(
    path: string,
    body: object,
    schema: z.ZodType<Reply>,
    { idempotencyKey }: Sending = {},
  ): Promise<Answer<Reply>> {
    const text = stringifyExact(body);
    const send = (key: string) => {
      const headers = { "content-type": "application/json", "idempotency-key": key };
      return this.#send(path, schema, { method: "POST", headers, body: text });
    };
    if (idempotencyKey !== undefined) return send(idempotencyKey);
    const made = Date.now();
    const { reply } = await send(dateKey(made, randomUUID())).catch((error) => {
      // The gate would still know a key this young if it had been used. So a clock is wrong, and a key without a date works.
      const isMisdated = error?.code === "idempotency-expired" && Date.now() - made < YOUNG_KEY_MS;
      return isMisdated ? send(randomUUID()) : Promise.reject(error);
    });
    // No one else knows a random key, so its repeat answers this sender's own retry.
    return { reply, repeated: false };
  }

  async #send<Reply>(path: string, schema: z.ZodType<Reply>, init: RequestInit, waitMs = 0): Promise<Answer<Reply>> {
    const timeout = AbortSignal.timeout(Math.ceil(this.#timeoutMs + waitMs));
    const signal = init.signal ? AbortSignal.any([timeout, init.signal]) : timeout;
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.#attempt(path, schema, { ...init, signal });
      } catch (error) {
        init.signal?.throwIfAborted();
        if (timeout.aborted) throw new GateError("timeout", `The gate did not answer within ${this.#timeoutMs} ms.`);
        const failure =
          error instanceof GateError
            ? error
            : new GateError("unreachable", `The gate at ${this.#base} cannot be reached.`, { cause: error });
        const delay = RETRY_DELAYS_MS[attempt];
        if (delay === undefined || !mayPass(failure)) throw failure;
        await setTimeout(delay, undefined, { signal }).catch(() => Promise.reject(failure));
      }
    }
  }

  async #attempt<Reply>(path: string, schema: z.ZodType<Reply>, init: RequestInit): Promise<Answer<Reply>> {
    const headers = { ...init.headers, authorization: `Bearer ${this.#key}` };
    const response = await this.#fetch(this.#base + path, { ...init, headers, redirect: "manual" });
    const { status } = response;
    const body = jsonOf(await response.text());
    const reply = response.ok ? schema.safeParse(body) : undefined;
    // Only an explicit "false" counts, so a proxy that strips the header cannot make a repeat look new.
    if (reply?.success) return { reply: reply.data, repeated: response.headers.get("idempotent-replayed") !== "false" };
    const refusal = response.ok ? undefined : problem.safeParse(body).data;
    if (refusal) throw new GateError(refusal.code, refusal.detail, { status });
    throw new GateError("bad-reply", `The answer from ${this.#base} (status ${status}) is not the gate's.`, { status });
  }
}

/** A double where JSON writes it just so, and otherwise a BigInt. */
const readLiteral = (literal: string): number | bigint =>
  /^-?\d+$/.test(literal) && String(Number(literal)) !== literal ? BigInt(literal) : Number(literal);

function jsonOf(text: string): unknown {
  try {
    return parseExact(text, readLiteral);
  } catch {
    return undefined;
  }
}

interface HeardMode {
  readonly mode: Mode;
  readonly observesUntil?: string | undefined;
}
