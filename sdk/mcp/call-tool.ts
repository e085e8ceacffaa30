import { isDeepStrictEqual } from "node:util";
import type { CallToolRequestParams, CallToolResult, Client } from "@modelcontextprotocol/client";
import { parseContent } from "../../flow/content/parse.ts";
import type { Json, JsonObject } from "../../flow/json.ts";
import { errorMessage } from "../../flow/wording.ts";
import { afterSignatures, authorize } from "../calls/authorize.ts";
import { Blocked } from "../calls/blocked.ts";
import type { Context } from "../calls/context.ts";
import type { Settings } from "../calls/options.ts";
import { type Outcome, perform } from "../calls/perform.ts";
import { toContent } from "../client/content.ts";
import { claimedLabel } from "./claimed-label.ts";

/** The client sets the real limit, and cancels when it is up. */
export const UPSTREAM_TIMEOUT_MS = 3_600_000;

export const failure = (text: string): CallToolResult => ({ content: [{ type: "text", text }], isError: true });

/** A result that is one text is kept as that text, so that the gate can parse it in the policy's format. */
function recordOf({ content = [], structuredContent }: CallToolResult): Json {
  const [only] = content;
  if (content.length !== 1 || only?.type !== "text") return toContent({ content, structuredContent });
  const repeats = [undefined, { content: only.text }, parseContent("json", only.text)];
  const isOnlyText = repeats.some((repeat) => isDeepStrictEqual(repeat, structuredContent));
  return toContent(isOnlyText ? only.text : { content, structuredContent });
}

async function forward(client: Client, params: CallToolRequestParams, signal: AbortSignal): Promise<Outcome> {
  const result = await client
    .request({ method: "tools/call", params }, { signal, timeout: UPSTREAM_TIMEOUT_MS })
    .catch((error) => failure(errorMessage(error)));
  const stricter = claimedLabel(toContent(result));
  return { status: result.isError ? "error" : "ok", result, content: recordOf(result), stricter };
}

/** Only the name and the allowed arguments go on: a request's `_meta` would be a way around the gate. */
export async function callTool(
  { settings, context, client }: { settings: Settings; context: Context; client: Client },
  { name, arguments: given = {} }: CallToolRequestParams,
  signal: AbortSignal,
): Promise<CallToolResult> {
  try {
    const allowed = await authorize(settings, async () => {
      const call = { tool: name, arguments: toContent(given) as JsonObject };
      const { run, decision } = await context.level(async (run) => ({ run, decision: await run.decide(call) }));
      return { run, decision: await afterSignatures(settings, decision, signal) };
    });
    const { result, content } = await perform(settings, allowed, (input) =>
      forward(client, { name, arguments: input as JsonObject }, signal),
    );
    if (!allowed.decision.repeated) return result as CallToolResult;
    return failure(`This call has run already. Its result was: ${JSON.stringify(content)}`);
  } catch (error) {
    if (!(error instanceof Blocked)) throw error;
    const link = error.decision?.request?.url;
    return failure(link ? `${error.message} It is signed at ${link}` : error.message);
  }
}
