import { captureOutcome, type Execute } from "../calls/perform.ts";
import { toContent } from "../client/content.ts";
import { asMembers } from "./history.ts";
import { type Turn, unwrap } from "./turn.ts";

/** A tool of LangChain.js. */
export interface LangChainTool {
  readonly name: string;
  readonly lc_namespace: readonly string[];
  invoke(input: never, config?: never): Promise<unknown>;
}

interface RunManager {
  handleToolEvent?(value: unknown): Promise<void>;
}
type Config = { readonly signal?: AbortSignal } | undefined;

/** What `StructuredTool` leaves to its subclasses. It is called once the input is parsed, however the tool is invoked. */
interface Structured extends LangChainTool {
  readonly responseFormat?: string;
  _call(input: unknown, manager?: RunManager, config?: Config): unknown;
}

interface Bound extends LangChainTool {
  pipe(next: unknown): { readonly last: unknown };
}

export const isLangChainTool = (tool: unknown): tool is LangChainTool =>
  Array.isArray(asMembers(tool).lc_namespace) && typeof asMembers(tool).invoke === "function";

const isStructured = (tool: LangChainTool): tool is Structured => "_call" in tool;

/** As LangChain does: what a generator yields is an event, and what it returns is the result. */
async function drain(result: unknown, manager: RunManager | undefined): Promise<unknown> {
  if (Object.prototype.toString.call(result) !== "[object AsyncGenerator]") return result;
  for (;;) {
    const { done, value } = await (result as AsyncGenerator).next();
    if (done) return value;
    await manager?.handleToolEvent?.(value);
  }
}

/** A tool that takes one text has the argument `input`, as it has for the model. */
const toArguments = (input: unknown): unknown => (typeof input === "object" && input !== null ? input : { input });

function execute(tool: LangChainTool, isText: boolean, manager?: RunManager, config?: Config): Execute {
  return async (allowed) => {
    const input = isText ? asMembers(allowed).input : allowed;
    const outcome = await captureOutcome(async () =>
      isStructured(tool)
        ? drain(await tool._call(input, manager, config), manager)
        : tool.invoke(input as never, config as never),
    );
    // An artifact is for the host, and the model never gets it.
    const hasArtifact = asMembers(tool).responseFormat === "content_and_artifact" && Array.isArray(outcome.result);
    return hasArtifact ? { ...outcome, content: toContent(asMembers(outcome.result)[0]) } : outcome;
  };
}

/** The schema of such a tool turns `{ input }` into the text. */
const takesText = (tool: LangChainTool): boolean =>
  (tool as { schema?: { safeParse?(input: unknown): { data?: unknown } } }).schema?.safeParse?.({ input: "" }).data ===
  "";

export const resumeLangChainTool = (tool: LangChainTool): Execute => execute(tool, takesText(tool), undefined, {});

/** A copy of the same class, so that callbacks, schemas and messages stay LangChain's own. */
export function governLangChainTool(tool: LangChainTool, turn: Turn): unknown {
  // LangGraph runs a call again on purpose, as after an interrupt, so none is taken for a retry.
  const call = async (parsed: unknown, manager?: RunManager, config?: Config) => {
    const input = toArguments(parsed);
    const running = execute(tool, input !== parsed, manager, config);
    return unwrap(await turn.call({ tool: tool.name, input, signal: config?.signal }, running));
  };
  const copy = Object.create(Object.getPrototypeOf(tool), Object.getOwnPropertyDescriptors(tool));
  if (isStructured(tool)) return Object.assign(copy, { _call: call }, "func" in tool && { func: call });

  // A runnable that `asTool` made a tool passes all calls to `bound`. `pipe` makes a runnable of a function.
  const invoke = (input: unknown, config?: Config) =>
    call(asMembers(input).type === "tool_call" ? asMembers(input).args : input, undefined, config);
  return Object.assign(copy, { bound: (tool as Bound).pipe(invoke).last });
}
