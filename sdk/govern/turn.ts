import { randomUUID } from "node:crypto";
import type { Json } from "../../flow/json.ts";
import { errorMessage } from "../../flow/wording.ts";
import { authorize } from "../calls/authorize.ts";
import { Blocked } from "../calls/blocked.ts";
import { Context } from "../calls/context.ts";
import { type Call, makeCall } from "../calls/make-call.ts";
import { type CallOptions, openRun, type Settings } from "../calls/options.ts";
import { type Execute, type Performed, perform } from "../calls/perform.ts";
import { resumeIn } from "../calls/resume.ts";
import { toContent } from "../client/content.ts";
import { Transcript } from "./transcript.ts";

export interface TurnOptions extends CallOptions {
  /** The same id, with the same key and person, continues the run in any process. */
  readonly conversation?: string | undefined;
  /** What the person wrote in this turn, and nothing else. It is attested as `user.prompt`. */
  readonly prompt?: string | undefined;
  /**
   * The system prompt. It is attested as `system.prompt` if the policy pins it, if it is the governed base prompt, or
   * with `context: "complete"`. Otherwise it may hold retrieved text, and is history.
   */
  readonly instructions?: string | undefined;
  /** The earlier messages, for plain functions. A wrapped model and the AI SDK's tools find them by themselves. */
  readonly history?: readonly unknown[] | undefined;
}

/** How each tool runs a stored call, which has no model and no framework around it. Nothing, if the host runs it. */
export type Resumers = ReadonlyMap<string, ((request: number) => Execute) | undefined>;

/** The forms in which frameworks show a model what was thrown. */
const describeThrown = (error: unknown): Json[] =>
  (error instanceof Error ? [error.message, String(error)] : [error, JSON.stringify(toContent(error))]).map((form) =>
    toContent(form),
  );

/** One turn of one conversation: what its model has read, and its calls. */
export class Turn {
  readonly context: Context;
  readonly transcript: Transcript;
  readonly settings: Settings<TurnOptions>;
  readonly #resumers: Resumers;

  constructor(
    settings: Settings<TurnOptions>,
    resumers: Resumers,
    { model, hasWord }: { model: string | undefined; hasWord: boolean },
  ) {
    const { conversation, instructions, prompt, history = [] } = settings;
    this.settings = settings;
    this.#resumers = resumers;
    const details = { conversation: conversation ?? randomUUID(), model };
    this.context = new Context(() => openRun(settings, details));
    this.transcript = new Transcript(this.context, conversation !== undefined, resumers);
    const ifFixed = hasWord ? undefined : true;
    if (instructions)
      this.context.add([{ source: "system.prompt", content: toContent(instructions), ifUnseen: true, ifFixed }]);
    if (prompt) this.context.add([{ source: "user.prompt", content: toContent(prompt) }]);
    for (const text of [instructions, prompt]) this.transcript.noteSourced(toContent(text));
    this.transcript.hear(history, "model");
  }

  /** Records what a later turn must know again. If that fails, the later turn only takes it for a stranger's text. */
  async keep(): Promise<void> {
    if (this.settings.conversation === undefined) return;
    await this.context
      .level(() => undefined)
      .catch((error) => this.settings.log(`The model's words are not yet recorded: ${errorMessage(error)}`));
  }

  /** Has a call decided, and runs it if it may. Throws `Blocked` if it gives no outcome. */
  call(call: Omit<Call, "context">, execute: Execute): Promise<Performed> {
    return this.#follow(makeCall(this.settings, { ...call, context: this.context }, execute));
  }

  async resume(request: number): Promise<unknown> {
    const { settings } = this;
    const runnable = new Map([...this.#resumers].flatMap(([name, resumer]) => (resumer ? [[name, resumer]] : [])));
    const resumed = async () => {
      const allowed = await authorize(settings, async () =>
        resumeIn(settings, await this.context.level((run) => run), request, runnable),
      );
      const resumer = runnable.get(allowed.decision.tool);
      if (!resumer) throw new Error("The gate resumed the call of another tool.");
      return perform(settings, allowed, resumer(request));
    };
    return unwrap(await this.#follow(resumed()));
  }

  /** Notes what the model is about to be told of a call. */
  async #follow(call: Promise<Performed>): Promise<Performed> {
    const failed = async (error: unknown) => {
      this.transcript.addOwn(describeThrown(error));
      await this.keep();
    };
    const performed = await call.catch(async (error) => {
      if (error instanceof Blocked && error.code !== "undecided") await failed(error);
      else if (error instanceof Blocked) this.transcript.addOwn(describeThrown(error));
      throw error;
    });
    // What the gate did not record stays a stranger's text.
    if (performed.handle === undefined) return performed;
    this.context.markSeen(performed.content);
    if (performed.status === "error" && !performed.isReturned) await failed(performed.result);
    return performed;
  }
}

/** What the tool gave, as it gave it. */
export function unwrap({ status, result, isReturned }: Performed): unknown {
  if (status === "error" && !isReturned) throw result;
  return result;
}
