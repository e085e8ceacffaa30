import { randomUUID } from "node:crypto";
import type { RequestOptions } from "@modelcontextprotocol/client";
import {
  type ElicitRequestParams,
  type ElicitResult,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  LOG_LEVEL_META_KEY,
  type LoggingLevel,
  type LoggingMessageNotificationParams,
  type Progress,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Intake } from "./intake.ts";
import type { Link } from "./link.ts";

/** The client sets the real limit, and cancels when it is up. */
const UPSTREAM_TIMEOUT_MS = 24 * 3_600_000;
/** A client of the 2026 protocol that gives up on a question just never comes back. */
const ANSWER_MS = 30 * 60_000;

type Request = ServerContext["mcpReq"];

interface Question {
  readonly params: ElicitRequestParams;
  answer(result: ElicitResult): void;
}

/**
 * One request of the client's, from before its decision until the server answers. It carries progress, logs, questions
 * and cancellation. In the 2026 protocol a question ends the client's request, and the answer comes with a new one: that
 * joins this flight again, so the call is decided and sent only once.
 */
export class Flight {
  readonly id = randomUUID();
  readonly method: string;
  /** Set once the request is allowed, and on its way there. */
  link: Link | undefined;
  readonly done: Promise<unknown>;
  readonly #intake: Intake;
  readonly #abort = new AbortController();
  readonly #questions: Question[] = [];
  #request: Request;
  #onQuestion: (() => void) | undefined;
  #abandoned: NodeJS.Timeout | undefined;
  #told: Promise<unknown> = Promise.resolve();

  constructor(request: Request, intake: Intake, work: (flight: Flight) => Promise<unknown>) {
    this.method = request.method;
    this.#request = request;
    this.#intake = intake;
    this.done = Promise.resolve()
      .then(() => work(this))
      .finally(() => {
        clearTimeout(this.#abandoned);
        return this.#told;
      });
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get isModern(): boolean {
    return this.#request.envelope !== undefined;
  }

  /** What the client sent beside its request's own parameters. */
  get meta(): Record<string, unknown> {
    const { progressToken: _, ...meta } = this.#request._meta ?? {};
    return meta;
  }

  /** The level that a client of the 2026 protocol asked for. Without one it gets no logs. */
  get level(): LoggingLevel | undefined {
    return (this.#request.envelope as Record<string, LoggingLevel> | undefined)?.[LOG_LEVEL_META_KEY];
  }

  get options(): RequestOptions {
    const wantsProgress = this.#request._meta?.progressToken !== undefined;
    const onprogress = wantsProgress ? (progress: Progress) => this.#report(progress) : undefined;
    return { signal: this.signal, timeout: UPSTREAM_TIMEOUT_MS, onprogress };
  }

  /** Gives the result or, to a client of the 2026 protocol, the server's next question. */
  async follow<Result>(request: Request): Promise<Result | InputRequiredResult> {
    this.#request = request;
    clearTimeout(this.#abandoned);
    if (request.signal.aborted) this.cancel();
    request.signal.addEventListener("abort", () => this.cancel());
    const given = inputResponse(request.inputResponses, "question");
    if (given.kind === "elicit") {
      this.#questions.shift()?.answer({ action: given.action, content: given.content as ElicitResult["content"] });
    }

    const asked = new Promise<undefined>((resolve) => {
      this.#onQuestion = () => resolve(undefined);
      if (this.#questions.length > 0) resolve(undefined);
    });
    const finished = await Promise.race([this.done.then((result) => ({ result })), asked]);
    if (finished) return finished.result as Result;
    this.#abandoned = setTimeout(() => this.cancel(), ANSWER_MS).unref();
    const question = { method: "elicitation/create", params: (this.#questions[0] as Question).params } as const;
    return inputRequired({ inputRequests: { question }, requestState: this.id });
  }

  /** The client's reason does not go on, since it could hold anything. */
  cancel(): void {
    this.#abort.abort("Cancelled by the client");
  }

  log({ level, data, logger }: LoggingMessageNotificationParams): void {
    if (this.isModern && !this.level) return;
    this.#tell(async () => {
      if (await this.#intake.passes("notifications/message", { level, data, logger })) {
        await this.#request.log(level, data, logger);
      }
    });
  }

  async ask(params: ElicitRequestParams, signal: AbortSignal): Promise<ElicitResult> {
    if (!(await this.#intake.passes("elicitation/create", params))) return { action: "cancel" };
    const { action, content } = await (this.isModern ? this.#queue(params) : this.#send(params, signal));
    const answer = { action, ...(content && { content }) };
    await this.#intake.recordAnswer(answer);
    return answer;
  }

  #queue(params: ElicitRequestParams): Promise<ElicitResult> {
    return new Promise((answer) => {
      this.#questions.push({ params, answer });
      this.signal.addEventListener("abort", () => answer({ action: "cancel" }));
      this.#onQuestion?.();
    });
  }

  #send(asked: ElicitRequestParams, withdrawn: AbortSignal): Promise<ElicitResult> {
    // A server of the 2026 protocol gives a link no id, and the older one demands it.
    const params = asked.mode === "url" ? { ...asked, elicitationId: asked.elicitationId ?? randomUUID() } : asked;
    const options = { signal: AbortSignal.any([withdrawn, this.signal]), timeout: UPSTREAM_TIMEOUT_MS };
    return this.#request.send({ method: "elicitation/create", params }, options);
  }

  /** The numbers go on even if the words cannot, since they are what keeps the client from giving up and retrying. */
  #report({ progress, total, message }: Progress): void {
    this.#tell(async () => {
      const method = "notifications/progress";
      const words = message && (await this.#intake.passes(method, { message })) ? message : undefined;
      const progressToken = this.#request._meta?.progressToken;
      await this.#request.notify({ method, params: { progressToken, progress, total, message: words } });
    });
  }

  /** In the server's order, and before the result. */
  #tell(send: () => Promise<void>): void {
    this.#told = this.#told.then(send).catch(() => undefined);
  }
}
