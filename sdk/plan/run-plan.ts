import type { LanguageModel } from "ai";
import type { Json } from "../../flow/json.ts";
import type { Label } from "../../flow/label.ts";
import { afterSignatures, authorize } from "../calls/authorize.ts";
import { Blocked } from "../calls/blocked.ts";
import type { Settings } from "../calls/options.ts";
import { screen } from "../calls/pre-filter.ts";
import { type Executor, runTool } from "../calls/tools.ts";
import { toContent } from "../client/content.ts";
import type { Run } from "../client/run.ts";
import type { Meter } from "../kernels/door.ts";
import type { Variable } from "../kernels/kernel.ts";
import { Interpreter, type PlannedCall } from "./interpreter.ts";
import type { Program, Slot } from "./program.ts";
import { askQuarantined, reveal } from "./quarantine.ts";

/** A value that a plan may use and its planner never sees. */
export interface Input {
  /** A source or a list of the policy. */
  readonly source: string;
  /** Left out for a list. */
  readonly content?: unknown;
  /** What the planner is told of it, such as `List({ iban: IBAN, name: Text })`. */
  readonly type?: string;
}

export interface Stage {
  readonly settings: Settings;
  readonly run: Run;
  readonly meter: Meter;
  readonly executors: ReadonlyMap<string, Executor>;
  readonly quarantine: LanguageModel;
  readonly signal: AbortSignal | undefined;
}

export interface Finished {
  readonly answer: { readonly content: Json; readonly label: Label } | undefined;
  readonly kept: ReadonlyMap<string, Variable>;
}

async function enter({ run, settings }: Stage, { source, content: given }: Input): Promise<string> {
  const content = given === undefined ? undefined : toContent(given);
  const screening = content === undefined ? undefined : await screen(settings, given);
  const { value } = await run.attest({ source, content, screening, read: false });
  if (screening?.dropped) throw new Blocked("dropped");
  return value;
}

async function call({ settings, run, executors, signal }: Stage, planned: PlannedCall): Promise<string> {
  const allowed = await authorize(
    settings,
    async () => ({
      run,
      decision: await afterSignatures(settings, await run.decide(planned), signal),
    }),
    signal,
  );
  const details = { toolCallId: `call-${allowed.decision.call}`, messages: [], abortSignal: signal };
  const { status, result, handle } = await runTool(settings, allowed, executors, details);
  if (status === "error") throw new Error(`The tool ${planned.tool} failed.`, { cause: result });
  // A plan can use a result only by its handle.
  if (handle === undefined) throw new Blocked("unrecorded", { decision: allowed.decision });
  return handle;
}

/** Records the plan, then lets its inputs in, then runs it. */
export async function runPlan(
  stage: Stage,
  { text, program }: { text: string; program: Program },
  given: ReadonlyMap<Slot, Variable | Input>,
): Promise<Finished> {
  const { run, meter, signal } = stage;
  const { plan } = await run.plan({ content: toContent(text) });
  const handles = new Map<Slot, string>();
  for (const [slot, held] of given) handles.set(slot, "handle" in held ? held.handle : await enter(stage, held));

  const interpreter = new Interpreter(
    {
      run,
      step() {
        signal?.throwIfAborted();
        meter.step();
      },
      call: (planned) => call(stage, planned),
      ask: (about, question, type) => askQuarantined(run, stage.quarantine, { about, question, type, signal }),
    },
    handles,
  );
  await interpreter.execute(program.body, plan);
  const answer = program.answer && (await reveal(run, await interpreter.evaluate(program.answer, plan)));
  const inputs = [...given].flatMap(([slot, held]) => ("handle" in held ? [] : [slot]));
  const kept = [...inputs, ...program.keeps].map(
    (slot) => [slot.name, { handle: interpreter.handleOf(slot), type: slot.type }] as const,
  );
  return { answer, kept: new Map(kept) };
}
