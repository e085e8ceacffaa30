import { computePin } from "../../flow/content/pin.ts";
import { isObserved } from "../calls/gaps.ts";
import { captureOutcome } from "../calls/perform.ts";
import { type CallDetails, makeExecutor, type PassOn, type Tool } from "../calls/tools.ts";
import { toContent } from "../client/content.ts";
import { asMembers, describeCall, type Members } from "./history.ts";
import type { Replies } from "./replies.ts";
import { streamCall } from "./stream.ts";
import { type Turn, unwrap } from "./turn.ts";

export interface ToolWatch {
  readonly turn: Turn;
  /** Undefined if the model is not wrapped. */
  readonly replies: Replies | undefined;
  readonly hasWord: boolean;
}

type Hook = (details: Members) => unknown;

/** The AI SDK must be told at once whether a tool streams, and so before the tool may be called. */
const isGenerator = (execute: unknown): boolean =>
  Object.prototype.toString.call(execute) === "[object AsyncGeneratorFunction]";

/** Enters what the model that made this call was given, unless a wrapped model has shown that already. */
function hearCall({ turn, replies, hasWord }: ToolWatch, tool: string, input: unknown, details: CallDetails): void {
  const { transcript } = turn;
  const call = describeCall(details.toolCallId, tool, input);
  if (replies && transcript.isOwnCall(call)) return;
  transcript.hear(details.messages ?? [], replies && !hasWord ? "model" : "calls");
  // Unless an earlier turn's wrapped model made it, it comes from a model whose context nobody has seen.
  if (replies && !hasWord) transcript.addForeign([call]);
  else if (details.messages) transcript.addCall(call);
}

/** A plain function or a tool of the AI SDK, behind the gate. */
export function governTool(name: string, tool: Tool, watch: ToolWatch): unknown {
  const { turn, replies } = watch;
  const { execute: ownExecute, onInputAvailable, toModelOutput, inputSchema } = asMembers(tool);
  const isHanded = typeof tool !== "function" && !ownExecute;
  /** The digests of the results that the tool gave in this turn. */
  const results = new Set<string>();

  async function call(input: unknown, details: CallDetails = {}, passOn?: PassOn): Promise<unknown> {
    const { toolCallId, messages = [], abortSignal: signal } = details;
    const ending = replies?.ending(toolCallId);
    if (ending) await ending;
    hearCall(watch, name, input, details);
    // Some providers number their calls anew in each step, so the id alone does not tell a retry.
    const retry = toolCallId ? [toolCallId, messages.length] : undefined;
    const performed = await turn.call({ tool: name, input, signal, retry }, (allowed) => {
      // The pre-filter judges the last value, and the earlier ones would get past it.
      const isFiltered = turn.settings.preFilter && !isObserved(turn.settings);
      return captureOutcome(() => makeExecutor(name, tool)(allowed, details, isFiltered ? undefined : passOn));
    });
    if (toModelOutput && performed.handle !== undefined) results.add(computePin(performed.content));
    return unwrap(performed);
  }

  const stream = (input: unknown, details?: CallDetails) => streamCall((passOn) => call(input, details, passOn));
  if (typeof tool === "function") return stream;

  const hooks = {
    /** The AI SDK calls this for each call that a model has just made, also for one that then waits for approval. */
    async onInputAvailable(details: Members) {
      const [id, { input }] = [String(details.toolCallId), details];
      const isOwn = replies ? await replies.recognise(id, name, input, inputSchema) : true;
      if (isHanded && !isOwn && !isObserved(turn.settings)) {
        throw new Error(`This call of "${name}" did not come from agent.model, so the gate has not decided it.`);
      }
      if (!replies || (watch.hasWord && !isOwn)) {
        turn.transcript.hear(details.messages as unknown[], "calls");
        turn.transcript.addCall(describeCall(id, name, input));
      }
      await turn.keep();
      await (onInputAvailable as Hook | undefined)?.call(tool, details);
    },

    /** It is part of the tool, so what it makes of a recorded result has that result's label. */
    async toModelOutput(details: Members) {
      const shown = await (toModelOutput as Hook).call(tool, details);
      if (!results.has(computePin(toContent(details.output)))) return shown;
      turn.transcript.addShown(shown);
      await turn.keep();
      return shown;
    },
  };
  return {
    ...tool,
    onInputAvailable: hooks.onInputAvailable,
    ...(toModelOutput ? { toModelOutput: hooks.toModelOutput } : {}),
    ...(isHanded
      ? {}
      : {
          execute: isGenerator(ownExecute) ? stream : (input: unknown, details?: CallDetails) => call(input, details),
        }),
  };
}
