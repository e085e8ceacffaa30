import type { Json } from "../../flow/json.ts";
import type { Label } from "../../flow/label.ts";
import { errorMessage } from "../../flow/wording.ts";
import { toContent } from "../client/content.ts";
import type { Decision, Run } from "../client/run.ts";
import { Blocked } from "./blocked.ts";
import type { Settings } from "./options.ts";
import { screen } from "./pre-filter.ts";

export interface Outcome {
  readonly status: "ok" | "error";
  /** What the tool returned or threw. */
  readonly result: unknown;
  /** What the ledger keeps of it, where that is not the result as JSON. */
  readonly content?: Json;
  readonly stricter?: Label | undefined;
}

export interface Performed extends Outcome {
  readonly content: Json;
  readonly handle: string;
}

/** A decision that goes ahead. */
export interface Allowed {
  readonly run: Run;
  readonly decision: Decision;
  /** Gets a recorded result, where that must not join the run's own context. */
  readonly read?: (value: string) => Promise<{ content: Json }>;
}

export async function captureOutcome(execute: () => unknown): Promise<Outcome> {
  try {
    return { status: "ok", result: await execute() };
  } catch (error) {
    return { status: "error", result: error, content: toContent(errorMessage(error)) };
  }
}

/** A dropped result enters the run like any other, so the filter changes no label, and so no verdict. */
async function record(settings: Settings, run: Run, { call, tool }: Decision, outcome: Outcome) {
  const { status, stricter, result, content = toContent(result) } = outcome;
  const screening = await screen(settings.preFilter, content);
  const reference = status === "ok" ? settings.reference?.(tool, result) : undefined;
  const { value } = await run.finish(call, { status, result: content, stricter, reference, screening });
  if (value === undefined) throw new Error("The gate gave the result no handle");
  return { performed: { ...outcome, content, handle: value }, screening };
}

async function report(settings: Settings, run: Run, decision: Decision, outcome: Outcome) {
  try {
    return await record(settings, run, decision, outcome);
  } catch (cause) {
    settings.log(`The tool ran, but its result was not recorded: ${errorMessage(cause)} ${decision.url}`);
    // The result may have been too large, and the outcome alone still tells a retry that the tool has run.
    await run.finish(decision.call, { status: outcome.status }).catch(() => undefined);
    throw new Blocked("unrecorded", { cause, decision });
  }
}

async function recall(settings: Settings, { run, decision, read = (value) => run.read(value) }: Allowed) {
  const outcome = await run.outcome(decision.call).catch(() => null);
  const recorded = outcome?.value === undefined ? undefined : await read(outcome.value).catch(() => undefined);
  if (!outcome?.value || !recorded) {
    settings.log(`This call was allowed before, so it is not run again. ${decision.url}`);
    throw new Blocked(outcome ? "unrecorded" : "repeated", { decision });
  }
  const { content } = recorded;
  const result = outcome.status === "ok" ? content : new Error(String(content));
  const performed = { status: outcome.status, result, content, handle: outcome.value };
  return { performed, screening: await screen(settings.preFilter, content) };
}

/** Runs an allowed call and reports its outcome. If the allow is a repeat, gives the recorded result instead. */
export async function perform(
  settings: Settings,
  allowed: Allowed,
  execute: (allowed: Json) => Promise<Outcome>,
): Promise<Performed> {
  const { run, decision } = allowed;
  const { performed, screening } = decision.repeated
    ? await recall(settings, allowed)
    : await report(settings, run, decision, await execute(decision.arguments ?? {}));
  if (!screening?.dropped) return performed;
  settings.log(`The pre-filter dropped the result. ${decision.url}`);
  throw new Blocked("dropped", { decision });
}
