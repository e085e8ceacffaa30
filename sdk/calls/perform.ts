import { randomUUID } from "node:crypto";
import { holdsStandIn } from "../../flow/content/stand-in.ts";
import type { Json } from "../../flow/json.ts";
import type { Label } from "../../flow/label.ts";
import { errorMessage } from "../../flow/wording.ts";
import { toContent } from "../client/content.ts";
import { describeFailure, isOutage } from "../client/error.ts";
import type { Decision, Run } from "../client/run.ts";
import { argumentsToRun, type Given } from "./arguments.ts";
import { Blocked } from "./blocked.ts";
import { oweOutcome } from "./gaps.ts";
import type { Settings } from "./options.ts";
import { screen } from "./pre-filter.ts";

const LONGEST_REFERENCE = 256;

export interface Outcome {
  readonly status: "ok" | "error";
  /** What the tool returned or threw. */
  readonly result: unknown;
  /** The tool gave this error as its result, and did not throw it. */
  readonly isReturned?: true;
  /** What the ledger keeps of it, where that is not the result as JSON. */
  readonly content?: Json;
  readonly stricter?: Label | undefined;
}

/** Runs a tool. `decision` is the decision's place in the ledger, unless the call goes ahead with none. */
export type Execute = (input: unknown, decision?: number) => Promise<Outcome>;

export interface Performed extends Outcome {
  readonly content: Json;
  /** Undefined if the gate only observes, and has not recorded the result. */
  readonly handle: string | undefined;
  /** The tool did not run now: this is the recorded result of an earlier attempt. */
  readonly repeated: boolean;
}

/** A decision that goes ahead. */
export interface Allowed {
  readonly run: Run;
  readonly decision: Decision;
  /** The caller's own arguments. Without them, the tool gets those of the record. */
  readonly given?: Given;
  readonly signal?: AbortSignal | undefined;
  /** Gets a recorded result, where that must not join the run's own context. */
  readonly read?: (value: string) => Promise<{ content: Json }>;
}

/** The OpenAI Agents SDK catches a tool's error and returns this, in some versions with the error's text after it. */
const CAUGHT_ERROR = "An error occurred while running the tool.";

/** That text, an MCP server's error, or LangChain's message for one. Each may quote a stranger like any error. */
function isErrorResult(result: unknown): boolean {
  if (typeof result === "string") return result.startsWith(CAUGHT_ERROR);
  if (typeof result !== "object" || result === null) return false;
  // A getter is not run, since that could throw or change the result.
  const member = (name: string) => Object.getOwnPropertyDescriptor(result, name)?.value;
  if (member("isError") === true) return Array.isArray(member("content"));
  return member("status") === "error" && typeof member("tool_call_id") === "string";
}

export async function captureOutcome(execute: () => unknown): Promise<Outcome> {
  try {
    const result = await execute();
    return isErrorResult(result) ? { status: "error", result, isReturned: true } : { status: "ok", result };
  } catch (error) {
    // Anything can be thrown, and the AI SDK shows a model the JSON of what is not an `Error`.
    return { status: "error", result: error, content: toContent(error instanceof Error ? error.message : error) };
  }
}

/** A fault in the host's function must not cost the result. */
function findReference({ reference, log }: Settings, { tool, url }: Decision, result: unknown): string | undefined {
  try {
    const found = String(reference?.(tool, result) ?? "");
    if (found.length > LONGEST_REFERENCE) throw new RangeError(`It is longer than ${LONGEST_REFERENCE} characters.`);
    return found || undefined;
  } catch (error) {
    log(`The result is recorded without its reference: ${errorMessage(error)} ${url}`);
    return undefined;
  }
}

/** A dropped result enters the run like any other, so the filter changes no label, and so no verdict. */
async function report(settings: Settings, { run, decision }: Allowed, outcome: Outcome) {
  const { status, stricter, result, content = toContent(result) } = outcome;
  const isObserved = decision.mode === "observe";
  // The model gets all of the result, so the filter must see more of it than the gate does.
  const screening = await screen(settings, settings.preFilter && holdsStandIn(content) ? [content, result] : content);
  const reference = status === "ok" ? findReference(settings, decision, result) : undefined;
  const sending = { idempotencyKey: randomUUID() };
  const finish = () => run.finish(decision.call, { status, result: content, stricter, reference, screening }, sending);
  const performed = (handle?: string) => ({ performed: { ...outcome, content, handle, repeated: false }, screening });
  try {
    const { value } = await finish();
    if (value === undefined) throw new Error("The gate gave the result no handle");
    return performed(value);
  } catch (cause) {
    settings.log(`The tool ran, but its result was not recorded: ${describeFailure(cause)} ${decision.url}`);
    // The outcome alone still tells a retry that the tool has run.
    if (isObserved && isOutage(cause)) oweOutcome(settings, decision.call, finish);
    else await run.finish(decision.call, { status }).catch(() => undefined);
    if (isObserved) return performed();
    throw new Blocked("unrecorded", { cause, decision });
  }
}

async function recall(settings: Settings, { run, decision, read = (value) => run.read(value) }: Allowed) {
  const outcome = await run.outcome(decision.call).catch(() => null);
  if (outcome?.aborted) throw new Blocked("aborted", { decision });
  const recorded = outcome?.value === undefined ? undefined : await read(outcome.value).catch(() => undefined);
  if (!outcome?.value || !recorded || holdsStandIn(recorded.content)) {
    settings.log(`This call was allowed before, so it is not run again. ${decision.url}`);
    throw new Blocked(outcome ? "unrecorded" : "repeated", { decision });
  }
  const { content } = recorded;
  const result =
    outcome.status === "ok" ? content : new Error(typeof content === "string" ? content : JSON.stringify(content));
  const performed = { status: outcome.status, result, content, handle: outcome.value, repeated: true };
  return { performed, screening: await screen(settings, content) };
}

/** An allow with no outcome would say that the tool may have run. */
async function abandon(settings: Settings, { run, decision }: Allowed, cause: unknown): Promise<never> {
  settings.log(`The call was allowed, and is not run: ${errorMessage(cause)} ${decision.url}`);
  const sending = { idempotencyKey: randomUUID() };
  const finish = () => run.finish(decision.call, { status: "error", aborted: true }, sending);
  await finish().catch(() => oweOutcome(settings, decision.call, finish));
  throw new Blocked("aborted", { cause, decision });
}

async function start(settings: Settings, allowed: Allowed, execute: Execute) {
  let input: unknown;
  try {
    allowed.signal?.throwIfAborted();
    input = argumentsToRun(allowed.decision, allowed.given);
  } catch (cause) {
    return abandon(settings, allowed, cause);
  }
  // Nothing is awaited between those checks and the tool's start.
  return report(settings, allowed, await execute(input, allowed.decision.call));
}

/** Runs an allowed call and reports its outcome. If the allow is a repeat, gives the recorded result instead. */
export async function perform(settings: Settings, allowed: Allowed, execute: Execute): Promise<Performed> {
  const { decision } = allowed;
  const { performed, screening } = await (decision.repeated
    ? recall(settings, allowed)
    : start(settings, allowed, execute));
  if (!screening?.dropped) return performed;
  settings.log(`The pre-filter dropped the result. ${decision.url}`);
  throw new Blocked("dropped", { decision });
}
