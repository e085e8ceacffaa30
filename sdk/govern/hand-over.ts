import { computePin } from "../../flow/content/pin.ts";
import type { Json } from "../../flow/json.ts";
import { errorMessage } from "../../flow/wording.ts";
import { Blocked } from "../calls/blocked.ts";
import type { Outcome } from "../calls/perform.ts";
import { screen } from "../calls/pre-filter.ts";
import { toContent } from "../client/content.ts";
import { asList, asMembers, type Members } from "./history.ts";
import { parseInput } from "./replies.ts";
import type { Turn } from "./turn.ts";

/** Written into the run, so that a later turn can tell that a message names the right decision for its call. */
const ticket = ({ toolCallId, toolName }: Members, decision: number): Json =>
  toContent({ handedOver: toolCallId, tool: toolName, decision });

const listParts = (message: unknown): Members[] => asList(asMembers(message).content).map(asMembers);

/**
 * The calls of tools with no `execute`, which the host runs itself. Each is decided before the host learns of it, and
 * its result is recorded when it comes back to the model.
 */
export class HandOver {
  readonly #turn: Turn;
  readonly #tools: ReadonlySet<unknown>;
  /** The decisions on this turn's calls, by the calls' ids. */
  readonly #decisions = new Map<unknown, number>();
  readonly #dropped = new Set<string>();

  constructor(turn: Turn, tools: readonly string[]) {
    this.#turn = turn;
    this.#tools = new Set(tools);
  }

  /** Whether a part of a reply is such a call, or begins one. */
  covers({ toolName, providerExecuted }: Members): boolean {
    return this.#tools.has(toolName) && providerExecuted !== true;
  }

  /** The call with the arguments that were allowed, or else a text that says why there is none. */
  decide(part: Members, signal: AbortSignal | undefined): Promise<Members> {
    const call = { tool: String(part.toolName), input: parseInput(part.input), signal };
    return new Promise((resolve, reject) => {
      const handOver = (input: unknown, decision: number | undefined): Promise<Outcome> => {
        const allowed = { ...part, input: input === call.input ? part.input : JSON.stringify(input) };
        if (decision === undefined) {
          resolve(allowed);
          return Promise.resolve({ status: "ok", result: null });
        }
        this.#decisions.set(part.toolCallId, decision);
        this.#turn.transcript.addOwn([ticket(part, decision)]);
        resolve({ ...allowed, providerMetadata: { ...asMembers(part.providerMetadata), flowledger: { decision } } });
        // The outcome comes with a later request, perhaps to another process.
        return new Promise(() => undefined);
      };
      this.#turn
        .call(call, handOver)
        .catch((error) => (error instanceof Blocked ? resolve({ type: "text", text: error.message }) : reject(error)));
    });
  }

  /** Records the results that the model has not answered yet. Gives the prompt without what the pre-filter dropped. */
  async takeResults(prompt: readonly unknown[]): Promise<readonly unknown[]> {
    if (this.#tools.size === 0) return prompt;
    const replied = prompt.findLastIndex((message) => asMembers(message).role === "assistant");
    const results = prompt.slice(replied + 1).flatMap(listParts);
    for (const call of listParts(prompt[replied]).filter((part) => part.type === "tool-call" && this.covers(part))) {
      const result = results.find(({ type, toolCallId }) => type === "tool-result" && toolCallId === call.toolCallId);
      if (!result) continue;
      // What is not recorded here enters as history.
      await this.#record(call, result.output).catch((error) =>
        this.#turn.settings.log(`The result of ${call.toolName} was not recorded: ${errorMessage(error)}`),
      );
    }
    return this.#dropped.size === 0 ? prompt : prompt.map((message) => this.#withoutDropped(message));
  }

  async #record(call: Members, output: unknown): Promise<void> {
    const { context, transcript, settings } = this.#turn;
    const { type, value } = asMembers(output);
    const known = this.#decisions.get(call.toolCallId);
    const decision = known ?? asMembers(asMembers(call.providerOptions).flowledger).decision;
    if (typeof decision !== "number" || type === "execution-denied") return;

    const status = String(type).startsWith("error") ? "error" : "ok";
    const result = toContent(value);
    const screening = await screen(settings, value);
    if (screening?.dropped) this.#dropped.add(computePin(toContent(output)));
    await context.level(async (run) => {
      const isForged = known === undefined && (await run.unseen([computePin(ticket(call, decision))])).length > 0;
      if (isForged || (await run.outcome(decision))) return;
      const reference = status === "ok" ? settings.reference?.(String(call.toolName), value) : undefined;
      await run.finish(decision, { status, result, reference, screening });
      context.markSeen(result);
      if (type === "content") transcript.addShown({ type, value });
    });
  }

  #withoutDropped(message: unknown): unknown {
    if (asMembers(message).role !== "tool") return message;
    const notice = { type: "error-text", value: new Blocked("dropped").message };
    this.#turn.transcript.addOwn([notice.value]);
    const content = listParts(message).map((part) =>
      this.#dropped.has(computePin(toContent(part.output))) ? { ...part, output: notice } : part,
    );
    return { ...asMembers(message), content };
  }
}
