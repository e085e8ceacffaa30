import { computePin } from "../../flow/content/pin.ts";
import { authorize } from "../calls/authorize.ts";
import { Blocked } from "../calls/blocked.ts";
import { Context, type Entry } from "../calls/context.ts";
import { makeCall } from "../calls/make-call.ts";
import { type CallOptions, openRun, type Settings } from "../calls/options.ts";
import { captureOutcome, type Performed } from "../calls/perform.ts";
import { resumeIn } from "../calls/resume.ts";
import { type CallDetails, type Executor, runTool } from "../calls/tools.ts";
import { toContent } from "../client/content.ts";
import { splitHistory } from "./history.ts";

export interface TurnOptions extends CallOptions {
  /** The same id, with the same key and person, continues the run in any process. */
  readonly conversation?: string | undefined;
  /** What the person wrote in this turn, and nothing else. It is attested as `user.prompt`. */
  readonly prompt?: string | undefined;
  /** The system prompt, attested as `system.prompt`. */
  readonly instructions?: string | undefined;
  /** The earlier messages. The AI SDK's tools find them by themselves. */
  readonly history?: readonly unknown[] | undefined;
  /** The model's name, for the record. */
  readonly model?: string | undefined;
}

/** One turn of one conversation: what its model has read, and its calls. */
export class Turn {
  readonly context: Context;
  readonly #settings: Settings<TurnOptions>;
  readonly #executors: ReadonlyMap<string, Executor>;
  /** The digests of the calls that the model has made in this turn, and of the notices that it got back. */
  readonly #own = new Set<string>();

  constructor(settings: Settings<TurnOptions>, executors: ReadonlyMap<string, Executor>) {
    const { conversation, model, instructions, prompt, history = [] } = settings;
    this.#settings = settings;
    this.#executors = executors;
    this.context = new Context(() => openRun(settings, { conversation, model }));
    if (instructions) this.context.add([{ source: "system.prompt", content: toContent(instructions), ifUnseen: true }]);
    if (prompt) this.context.add([{ source: "user.prompt", content: toContent(prompt) }]);
    this.hear(history);
  }

  /** Enters what the run has not seen of these messages: as untrusted, unless this turn's model wrote it. */
  hear(messages: readonly unknown[], areReplies = false): void {
    const [foreign, own]: [Entry[], Entry[]] = [[], []];
    for (const pieces of messages.map(splitHistory)) {
      const isOwn = pieces.map(({ content }) => this.#own.has(computePin(content)));
      const isOwnMessage = areReplies || pieces.some(({ isSpeech }, at) => isSpeech && isOwn[at]);
      for (const [at, { content, isSpeech }] of pieces.entries()) {
        if (isOwn[at] || (isSpeech && isOwnMessage)) own.push({ content, ifUnseen: true });
        else foreign.push({ source: "history", content, stricter: "untrusted public", ifUnseen: true });
      }
    }
    this.context.add(foreign);
    // Only a run that another process may continue needs to know the model's words again.
    if (this.#settings.conversation !== undefined) this.context.add(own);
    else for (const { content } of own) this.context.markSeen(content);
  }

  async call(tool: string, input: unknown, details: CallDetails = {}): Promise<unknown> {
    const { toolCallId, messages = [], abortSignal } = details;
    this.hear(messages);
    this.#own.add(computePin({ tool, arguments: toContent(input ?? {}) }));
    // Some providers number their calls anew in each step, so the id alone does not tell a retry.
    const retry = toolCallId ? [toolCallId, messages.length] : undefined;
    const call = { tool, input, signal: abortSignal, retry, context: this.context };
    const execute = (own: unknown) => captureOutcome(() => this.#executors.get(tool)?.(own, details));
    return this.#act(() => makeCall(this.#settings, call, execute));
  }

  resume(request: number): Promise<unknown> {
    const [settings, executors] = [this.#settings, this.#executors];
    const decide = async () => resumeIn(settings, await this.context.level((run) => run), request, executors);
    const details = { toolCallId: `request-${request}`, messages: [] };
    return this.#act(async () => runTool(settings, await authorize(settings, decide), executors, details));
  }

  async #act(act: () => Promise<Performed>): Promise<unknown> {
    try {
      const { status, result, content } = await act();
      this.context.markSeen(content);
      if (status === "error") throw result;
      return result;
    } catch (error) {
      if (error instanceof Blocked) this.#own.add(computePin(error.message));
      throw error;
    }
  }
}
