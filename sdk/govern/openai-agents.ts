import { Blocked } from "../calls/blocked.ts";
import { captureOutcome, type Execute } from "../calls/perform.ts";
import { toContent } from "../client/content.ts";
import { asMembers } from "./history.ts";
import { parseInput } from "./replies.ts";
import type { Turn } from "./turn.ts";

/** A function tool of the OpenAI Agents SDK. */
export interface AgentsTool {
  readonly type: "function";
  readonly name: string;
  invoke(runContext: never, input: string, details?: never): Promise<unknown>;
}

type Details = { readonly signal?: AbortSignal } | undefined;

export const isAgentsTool = (tool: unknown): tool is AgentsTool =>
  asMembers(tool).type === "function" && typeof asMembers(tool).invoke === "function";

/** That SDK catches a tool's error and returns this, in some versions with the error's text after it. */
const CAUGHT_ERROR = "An error occurred while running the tool.";

async function invoke(tool: AgentsTool, runContext: unknown, input: string, details?: Details) {
  const outcome = await captureOutcome(() => tool.invoke(runContext as never, input, details as never));
  const { status, result } = outcome;
  const isCaught = status === "ok" && typeof result === "string" && result.startsWith(CAUGHT_ERROR);
  return { isCaught, outcome: isCaught ? { status: "error" as const, result, content: toContent(result) } : outcome };
}

export const resumeAgentsTool =
  (tool: AgentsTool): Execute =>
  async (allowed) =>
    (await invoke(tool, { context: undefined }, JSON.stringify(allowed))).outcome;

export function governAgentsTool(tool: AgentsTool, turn: Turn): unknown {
  async function governed(runContext: unknown, text: string, details?: Details): Promise<unknown> {
    const input = parseInput(text);
    let isCaught = false;
    const execute: Execute = async (allowed) => {
      const invoked = await invoke(tool, runContext, allowed === input ? text : JSON.stringify(allowed), details);
      isCaught = invoked.isCaught;
      return invoked.outcome;
    };
    const performed = await turn.call({ tool: tool.name, input, signal: details?.signal }, execute).catch((error) => {
      // What is thrown here ends the whole run. A tool with an output schema can answer in no other way.
      if (!(error instanceof Blocked) || error.code === "aborted" || "outputSchema" in tool) throw error;
      return { status: "ok", result: error.message };
    });
    if (performed.status === "error" && !isCaught) throw performed.result;
    return performed.result;
  }
  const copy = Object.create(Object.getPrototypeOf(tool), Object.getOwnPropertyDescriptors(tool));
  return Object.assign(copy, { invoke: governed });
}
