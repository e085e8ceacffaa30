import { Blocked } from "../calls/blocked.ts";
import { findExcuse } from "../calls/gaps.ts";
import { resolveSettings } from "../calls/options.ts";
import { captureOutcome, type Execute } from "../calls/perform.ts";
import { screen } from "../calls/pre-filter.ts";
import { type CallDetails, describeTools, makeExecutor, type Tool } from "../calls/tools.ts";
import { toContent } from "../client/content.ts";
import type { Run } from "../client/run.ts";
import { governTool } from "./ai-sdk.ts";
import { HandOver } from "./hand-over.ts";
import { asMembers } from "./history.ts";
import { governLangChainTool, isLangChainTool, type LangChainTool, resumeLangChainTool } from "./langchain.ts";
import { type Model, mayHoldMiddleware, watchModel } from "./model.ts";
import { type AgentsTool, governAgentsTool, isAgentsTool, resumeAgentsTool } from "./openai-agents.ts";
import { Replies } from "./replies.ts";
import type { Streamed } from "./stream.ts";
import { Turn, type TurnOptions } from "./turn.ts";

export interface GovernOptions<GivenModel extends Model | string | undefined = Model | string | undefined>
  extends TurnOptions {
  /**
   * A model of the AI SDK. It comes back as `agent.model`, which shows the gate all that it is given. A text is only
   * the model's name, for the record.
   */
  readonly model?: GivenModel;
}

/** These carry their own names, so they can come as a list. */
type NamedTool = LangChainTool | AgentsTool;
type AnyTool = Tool | NamedTool;
type AnyTools = Readonly<Record<string, AnyTool>> | readonly NamedTool[];

type Governs<Result> = Result extends AsyncIterable<infer Value> ? Streamed<Value> : Promise<Awaited<Result>>;

type GovernedTools<Given extends AnyTools> = {
  -readonly [Name in keyof Given]: Given[Name] extends (input: infer Input, ...rest: never[]) => infer Result
    ? (...call: unknown extends Input ? [Input?, CallDetails?] : [Input, CallDetails?]) => Governs<Result>
    : Given[Name];
};

export interface Governed<Given extends AnyTools, GivenModel = unknown> {
  /** The same tools, each behind the gate. A call that gives no result throws `Blocked`. */
  readonly tools: GovernedTools<Given>;
  /** The model that was given, wrapped. Use it in place of the original. */
  readonly model: GivenModel;
  /** Wraps another model that takes part in this turn, such as one that `prepareStep` switches to. */
  wrap<Other extends Model>(model: Other): Other;
  /** Enters text that the model is about to be shown, such as a retrieved document, and gives it back. */
  read<Content>(content: Content, source?: string): Promise<Content>;
  /** Records the reply of a model that is not wrapped, so that it is no stranger's when it comes back as history. */
  said(reply: string | readonly unknown[]): Promise<void>;
  /** Runs the call that a request holds, if it has been signed, and gives the tool's result. */
  resume(request: number): Promise<unknown>;
  run(): Promise<Run>;
  /** Ends the conversation for good, and withdraws its requests. */
  close(): Promise<void>;
}

const isNamed = (tool: unknown): tool is NamedTool => isLangChainTool(tool) || isAgentsTool(tool);

/** Whether the host runs the tool itself, once the model has called it. Throws for one that nothing here could stop. */
function isHanded(name: string, tool: Tool, isWrapped: boolean): boolean {
  const { execute, type, isProviderExecuted } = asMembers(tool);
  if (typeof tool === "function" || execute) return false;
  const isHosts = [undefined, "function", "dynamic"].includes(type as string) || isProviderExecuted === false;
  if (isHosts && isWrapped) return true;
  const remedy = isHosts
    ? "Pass the model to govern, which then decides them"
    : "Give it to the model beside agent.tools if you accept that";
  throw new TypeError(
    `The tool "${name}" has no execute function here, so its calls would go around the gate. ${remedy}.`,
  );
}

function resumerFor(name: string, tool: AnyTool, isWrapped: boolean): ((request: number) => Execute) | undefined {
  if (isLangChainTool(tool)) return () => resumeLangChainTool(tool);
  if (isAgentsTool(tool)) return () => resumeAgentsTool(tool);
  if (isHanded(name, tool, isWrapped)) return undefined;
  return (request) => (input) =>
    captureOutcome(() => makeExecutor(name, tool)(input, { toolCallId: `request-${request}`, messages: [] }));
}

/** Puts tools behind the gate for one turn of one conversation. The run is opened when it is first needed. */
export function govern<Given extends AnyTools, GivenModel extends Model | string | undefined = undefined>(
  tools: Given,
  options: GovernOptions<GivenModel> = {},
): Governed<Given, GivenModel> {
  const given: Model | string | undefined = options.model;
  const model = typeof given === "object" ? given : undefined;
  const hasWord = options.context === "complete";
  // The wrapper shows the gate all that its model is given, and enters the call of any other model as unseen text.
  const isComplete = hasWord || (model !== undefined && !mayHoldMiddleware(model));
  const settings = resolveSettings<TurnOptions>({ ...options, context: isComplete ? "complete" : undefined });

  const entries = Object.entries<AnyTool>(tools as Record<string, AnyTool>).map(([key, tool]) => {
    const name = isNamed(tool) || Array.isArray(tools) ? String(asMembers(tool).name) : key;
    return { key, name, tool, resumer: resumerFor(name, tool, model !== undefined) };
  });
  const resumers = new Map(entries.map(({ name, resumer }) => [name, resumer]));
  const turn = new Turn(settings, resumers, { model: typeof given === "object" ? given.modelId : given, hasWord });
  const { context, transcript } = turn;
  const unnamed = Object.fromEntries(entries.flatMap(({ name, tool }) => (isNamed(tool) ? [] : [[name, tool]])));
  // A wrapped model shows which descriptions it is given.
  if (!model) context.add(describeTools(unnamed));

  const replies = new Replies(transcript);
  const handOver = new HandOver(
    turn,
    entries.flatMap(({ name, resumer }) => (resumer ? [] : [name])),
  );
  const wrap = <Other extends Model>(other: Other) =>
    watchModel(other, { turn, tools: unnamed, replies, handOver, hasWord });
  const governed = entries.map(({ key, name, tool }) => {
    if (!isNamed(tool)) return [key, governTool(name, tool, { turn, replies: model && replies, hasWord })] as const;
    if (model)
      throw new TypeError(`The tool "${name}" is not for the AI SDK, so its calls cannot come from agent.model.`);
    return [key, isLangChainTool(tool) ? governLangChainTool(tool, turn) : governAgentsTool(tool, turn)] as const;
  });
  const run = () => context.level((opened) => opened);
  // An agent that is only observed goes on. What has not entered waits for its next call.
  const unlessExcused = async (error: unknown) => {
    if (!(await findExcuse(settings, error))) throw error;
  };

  return {
    tools: (Array.isArray(tools)
      ? governed.map(([, tool]) => tool)
      : Object.fromEntries(governed)) as GovernedTools<Given>,
    model: (model ? wrap(model) : given) as GivenModel,
    wrap,
    async read(read, source = "user.attachment") {
      const content = toContent(read);
      // Calls that are made meanwhile wait their turn, so none is decided before this has entered.
      const screening = await context.after(async () => {
        const screened = await screen(settings, read);
        context.add([{ source, content, screening: screened }]);
        transcript.noteSourced(content);
        return screened;
      });
      await run().catch(unlessExcused);
      if (screening?.dropped) throw new Blocked("dropped");
      return read;
    },
    async said(reply) {
      // What a wrapped model said is known, and the host's word could only add what it did not say.
      const witness = model && !hasWord ? "model" : "host";
      transcript.hear(typeof reply === "string" ? [{ role: "assistant", content: reply }] : reply, witness);
      await run().catch(unlessExcused);
    },
    resume: (request) => turn.resume(request),
    run,
    close: () => context.level(async (opened) => void (await opened.close())).catch(unlessExcused),
  };
}
