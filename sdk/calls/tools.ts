import { toContent } from "../client/content.ts";
import type { Entry } from "./context.ts";
import type { Settings } from "./options.ts";
import type { Allowed } from "./perform.ts";
import { captureOutcome, type Performed, perform } from "./perform.ts";

/** What the AI SDK passes to a tool. A plain function's caller may pass the same. */
export interface CallDetails {
  /** A call with the id and the arguments of an earlier one in this run is a retry, and is not run again. */
  readonly toolCallId?: string;
  readonly messages?: readonly unknown[];
  readonly abortSignal?: AbortSignal | undefined;
}

type Execute = (input: never, details: never) => unknown;

/** A function of one object of arguments, or a tool of the AI SDK. */
export type Tool = Execute | { readonly execute?: Execute | undefined; readonly inputSchema?: unknown };
export type Tools = Readonly<Record<string, Tool>>;

const isStream = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === "object" && value !== null && Symbol.asyncIterator in value;

/** Takes a value that a tool streams, ahead of its last. Gives false if no more are wanted. */
export type PassOn = (value: unknown) => Promise<boolean>;

/** A tool's function. The result of a tool that streams is its last value, which is all that the AI SDK shows a model. */
export function makeExecutor(name: string, tool: Tool) {
  const execute = typeof tool === "function" ? tool : tool.execute?.bind(tool);
  if (!execute) {
    throw new TypeError(`The tool "${name}" has no execute function here, so its calls would go around the gate.`);
  }
  return async (input: unknown, details: CallDetails, passOn?: PassOn): Promise<unknown> => {
    const returned = execute(input as never, details as never);
    const result = await returned;
    if (!isStream(result)) return result;
    const values: unknown[] = [];
    // A stream that is the result itself, such as a response's body, can only be recorded by reading all of it.
    const isResult = result !== returned;
    for await (const value of result) {
      values[isResult ? values.length : 0] = value;
      if (!isResult && (await passOn?.(value)) === false) break;
    }
    return isResult ? values : values[0];
  };
}

export type Executor = ReturnType<typeof makeExecutor>;

export const listExecutors = (tools: Tools): ReadonlyMap<string, Executor> =>
  new Map(Object.entries(tools).map(([name, tool]) => [name, makeExecutor(name, tool)]));

export function runTool(
  settings: Settings,
  allowed: Allowed,
  executors: ReadonlyMap<string, Executor>,
  details: CallDetails,
): Promise<Performed> {
  const execute = executors.get(allowed.decision.tool) ?? (() => Promise.reject(new Error("There is no such tool.")));
  return perform(settings, allowed, (input) => captureOutcome(() => execute(input, details)));
}

/**
 * Whether a tool's words may be a stranger's. The AI SDK marks the tools that it loads from elsewhere as dynamic.
 * Those of an MCP server have `_meta` even where the host gave their schemas. A computed description can hold anything.
 */
export function isForeign(tool: Tool): boolean {
  const { type, description } = tool as { type?: unknown; description?: unknown };
  return type === "dynamic" || "_meta" in tool || typeof description === "function";
}

export function describeTool({ name, description, inputSchema }: Readonly<Record<string, unknown>>): Entry {
  return { source: "tool.description", content: toContent({ name, description, inputSchema }), ifUnseen: true };
}

export const describeTools = (tools: Tools): Entry[] =>
  Object.entries(tools).flatMap(([name, tool]) => {
    if (!isForeign(tool)) return [];
    const { description, inputSchema } = tool as { description?: unknown; inputSchema?: { jsonSchema?: unknown } };
    return [describeTool({ name, description, inputSchema: inputSchema?.jsonSchema })];
  });
