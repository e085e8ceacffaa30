import { isPlain } from "../../flow/content/transcribe.ts";
import { describeTool, isForeign, type Tools } from "../calls/tools.ts";
import { toContent } from "../client/content.ts";
import type { HandOver } from "./hand-over.ts";
import { asList, asMembers, type Members, splitOptions } from "./history.ts";
import { PartCollector, type Replies } from "./replies.ts";
import type { Turn } from "./turn.ts";

/** A language model of the AI SDK, in any version of its specification. */
export interface Model {
  readonly modelId: string;
  doGenerate(request: never): PromiseLike<unknown>;
  doStream(request: never): PromiseLike<unknown>;
}

export interface Watch {
  readonly turn: Turn;
  readonly tools: Tools;
  readonly replies: Replies;
  readonly handOver: HandOver;
  /** The host itself has said that the context is complete. */
  readonly hasWord: boolean;
}

/**
 * Middleware may add to a request after the gate has seen it, as it does for retrieval. A provider's model is an
 * instance of a class, and `wrapLanguageModel` makes a plain object.
 */
export const mayHoldMiddleware = (model: Model): boolean => isPlain(model);

const BEHIND_MIDDLEWARE =
  "The model may hold middleware, whose additions the gate cannot see. Give govern the provider's own model, and put middleware around agent.model.";

/** A tool's words are the host's own if the host wrote them down in a tool that it gave to `govern`. */
function isHostsOwn(tools: Tools, { name, description }: Members): boolean {
  const tool = Object.hasOwn(tools, String(name)) ? tools[String(name)] : undefined;
  return tool !== undefined && !isForeign(tool) && asMembers(tool).description === description;
}

async function hearRequest({ turn, tools, handOver }: Watch, request: Members): Promise<Members> {
  const { transcript, context } = turn;
  const prompt = await handOver.takeResults(asList(request.prompt));
  transcript.hear(prompt, "model");
  transcript.addForeign(splitOptions(request.providerOptions).map(({ content }) => content));

  for (const offered of asList(request.tools).map(asMembers)) {
    if (isHostsOwn(tools, offered)) continue;
    // A provider's tool is described by its provider. What it fetches is seen in the reply.
    if (offered.type === "function") context.add([describeTool(offered)]);
    const { inputExamples, providerOptions, args } = offered;
    const besides = splitOptions({ inputExamples, providerOptions, args }).map(({ content }) => content);
    context.add(besides.map((content) => ({ source: "tool.description", content, ifUnseen: true })));
  }
  const { name, description, schema } = asMembers(request.responseFormat);
  if (name ?? description ?? schema) context.add([describeTool({ name, description, inputSchema: schema })]);
  return { ...request, prompt };
}

/** A reply whose calls were all blocked has ended like any text. */
function withoutCalls(reason: unknown): unknown {
  if (reason === "tool-calls") return "stop";
  return asMembers(reason).unified === "tool-calls" ? { ...asMembers(reason), unified: "stop" } : reason;
}

const isCall = ({ type }: Members): boolean => type === "tool-call";

async function decideHanded({ handOver, replies }: Watch, call: Members, request: Members): Promise<Members> {
  const decided = await handOver.decide(call, request.abortSignal as AbortSignal | undefined);
  replies.hear(decided);
  return decided;
}

async function watchReply(watch: Watch, request: Members, reply: Members): Promise<Members> {
  const { turn, replies, handOver } = watch;
  const isHanded = (part: Members) => isCall(part) && handOver.covers(part);
  const parts = asList(reply.content).map(asMembers);
  for (const part of parts) if (!isHanded(part)) replies.hear(part);
  const content: Members[] = [];
  for (const part of parts) content.push(isHanded(part) ? await decideHanded(watch, part, request) : part);
  await turn.keep();
  if (!parts.some(isHanded)) return reply;
  const finishReason = content.some(isCall) ? reply.finishReason : withoutCalls(reply.finishReason);
  return { ...reply, content, finishReason };
}

function textChunks(id: string, text: unknown): Members[] {
  return [
    { type: "text-start", id },
    { type: "text-delta", id, delta: text },
    { type: "text-end", id },
  ];
}

/** Passes a reply on as it comes, but for the calls that the host would run: those wait for its end and their decision. */
function watchStream(watch: Watch, request: Members): TransformStream<Members, Members> {
  const { turn, replies, handOver } = watch;
  const collector = new PartCollector();
  const held: Members[] = [];
  const heldIds = new Set<unknown>();
  let hasCalls = false;
  let markEnded: () => void;
  const ended = new Promise<void>((resolve) => {
    markEnded = resolve;
  });

  async function end(pass?: (chunk: Members) => void): Promise<void> {
    for (const part of collector.rest()) replies.hear(part);
    markEnded();
    for (const call of pass ? held.splice(0) : []) {
      const decided = await decideHanded(watch, call, request);
      hasCalls ||= isCall(decided);
      for (const chunk of isCall(decided) ? [decided] : textChunks(`blocked-${call.toolCallId}`, decided.text))
        pass?.(chunk);
    }
    await turn.keep();
  }

  const transformer = {
    async transform(chunk: Members, controller: TransformStreamDefaultController<Members>) {
      const { type, id } = chunk;
      if (type === "tool-input-start" && handOver.covers(chunk)) heldIds.add(id);
      if (String(type).startsWith("tool-input-") && heldIds.has(id)) return;
      if (isCall(chunk) && handOver.covers(chunk)) return void held.push(chunk);
      for (const part of collector.take(chunk)) replies.hear(part, ended);
      hasCalls ||= isCall(chunk);
      if (type !== "finish") return controller.enqueue(chunk);

      const hadHeld = held.length > 0;
      await end((decided) => controller.enqueue(decided));
      controller.enqueue(hadHeld && !hasCalls ? { ...chunk, finishReason: withoutCalls(chunk.finishReason) } : chunk);
    },
    flush: (controller: TransformStreamDefaultController<Members>) => end((decided) => controller.enqueue(decided)),
    cancel: () => end(),
  };
  return new TransformStream(transformer);
}

/** The same model, with each request and reply shown to the gate. */
export function watchModel<Given extends Model>(model: Given, watch: Watch): Given {
  const { turn, hasWord } = watch;
  const isHidden = mayHoldMiddleware(model) && !hasWord;
  if (isHidden) turn.settings.log(BEHIND_MIDDLEWARE);
  const hear = (request: Members) => {
    if (isHidden) turn.transcript.addForeign([toContent(BEHIND_MIDDLEWARE)]);
    return hearRequest(watch, request);
  };
  const watched: Members = {
    async doGenerate(given: Members) {
      const request = await hear(given);
      return watchReply(watch, request, asMembers(await model.doGenerate(request as never)));
    },
    async doStream(given: Members) {
      const request = await hear(given);
      const reply = asMembers(await model.doStream(request as never));
      return { ...reply, stream: (reply.stream as ReadableStream<Members>).pipeThrough(watchStream(watch, request)) };
    },
  };
  return new Proxy(model, {
    get: (_, name) =>
      typeof name === "string" && Object.hasOwn(watched, name) ? watched[name] : Reflect.get(model, name),
  });
}
