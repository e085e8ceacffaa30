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
export type Tool = Execute | { readonly execute?: Execute | undefined };
export type Tools = Readonly<Record<string, Tool>>;

const isStream = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === "object" && value !== null && Symbol.asyncIterator in value;

/** A tool's function. What a tool streams would reach its reader unrecorded, so only its last value is kept. */
function executorOf(name: string, tool: Tool) {
  const execute = typeof tool === "function" ? tool : tool.execute?.bind(tool);
  if (!execute) {
    throw new TypeError(`The tool "${name}" has no execute function here, so its calls would go around the gate.`);
  }
  return async (input: unknown, details: CallDetails): Promise<unknown> => {
    const result = await execute(input as never, details as never);
    if (!isStream(result)) return result;
    let last: unknown;
    for await (const value of result) last = value;
    return last;
  };
}

export type Executor = ReturnType<typeof executorOf>;

export const listExecutors = (tools: Tools): ReadonlyMap<string, Executor> =>
  new Map(Object.entries(tools).map(([name, tool]) => [name, executorOf(name, tool)]));

export function runTool(
  settings: Settings,
  allowed: Allowed,
  executors: ReadonlyMap<string, Executor>,
  details: CallDetails,
): Promise<Performed> {
  const execute = executors.get(allowed.decision.tool) ?? (() => Promise.reject(new Error("There is no such tool.")));
  return perform(settings, allowed, (input) => captureOutcome(() => execute(input, details)));
}

/** The AI SDK marks the tools that it loads from elsewhere, such as an MCP server. Their words are a stranger's. */
function descriptionOf([name, tool]: [string, Tool]): Entry[] {
  if (!("type" in tool) || tool.type !== "dynamic") return [];
  const { description, inputSchema } = tool as { description?: string; inputSchema?: { jsonSchema?: unknown } };
  const content = toContent({ name, description, inputSchema: inputSchema?.jsonSchema });
  return [{ source: "tool.description", content, ifUnseen: true }];
}

export const describeTools = (tools: Tools): Entry[] => Object.entries(tools).flatMap(descriptionOf);
