import { Blocked } from "../calls/blocked.ts";
import { captureOutcome, type Execute } from "../calls/perform.ts";
import { asMembers } from "./history.ts";
import { parseInput } from "./replies.ts";
import { type Turn, unwrap } from "./turn.ts";

/** A function tool of the OpenAI Agents SDK. */
export interface AgentsTool {
  readonly type: "function";
  readonly name: string;
  invoke(runContext: never, input: string, details?: never): Promise<unknown>;
}

type Details = { readonly signal?: AbortSignal } | undefined;

export const isAgentsTool = (tool: unknown): tool is AgentsTool =>
  asMembers(tool).type === "function" && typeof asMembers(tool).invoke === "function";

const invoke = (tool: AgentsTool, runContext: unknown, input: string, details?: Details) =>
  captureOutcome(() => tool.invoke(runContext as never, input, details as never));

export const resumeAgentsTool =
  (tool: AgentsTool): Execute =>
  (allowed) =>
    invoke(tool, { context: undefined }, JSON.stringify(allowed));

export function governAgentsTool(tool: AgentsTool, turn: Turn): unknown {
  function governed(runContext: unknown, text: string, details?: Details): Promise<unknown> {
    const input = parseInput(text);
    const execute: Execute = (allowed) =>
      invoke(tool, runContext, allowed === input ? text : JSON.stringify(allowed), details);
    return turn.call({ tool: tool.name, input, signal: details?.signal }, execute).then(unwrap, (error) => {
      // What is thrown here ends the whole run. A tool with an output schema can answer in no other way.
      if (!(error instanceof Blocked) || error.code === "aborted" || "outputSchema" in tool) throw error;
      return error.message;
    });
  }
  const copy = Object.create(Object.getPrototypeOf(tool), Object.getOwnPropertyDescriptors(tool));
  return Object.assign(copy, { invoke: governed });
}
