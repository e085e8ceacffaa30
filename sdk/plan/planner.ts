import { setTimeout } from "node:timers/promises";
import type { LanguageModel } from "ai";
import { isUntrusted } from "../../flow/label.ts";
import { Refusal } from "../../flow/refusal.ts";
import { authorize } from "../calls/authorize.ts";
import { Context } from "../calls/context.ts";
import { type CallOptions, openRun, resolveSettings, type Settings } from "../calls/options.ts";
import { resumeIn } from "../calls/resume.ts";
import { describeTools, type Executor, listExecutors, runTool, type Tools } from "../calls/tools.ts";
import { toContent } from "../client/content.ts";
import type { Run } from "../client/run.ts";
import { endResidents, endResidentsIfClosed, type Limits, Residence } from "../kernels/door.ts";
import { Kernel, type Variable } from "../kernels/kernel.ts";
import type { Slot } from "./program.ts";
import { nameOfModel, reveal } from "./quarantine.ts";
import { type Finished, type Input, runPlan } from "./run-plan.ts";
import { writePlan } from "./write-plan.ts";

export interface PlannerOptions extends CallOptions {
  /** Writes the plans. */
  readonly model: LanguageModel;
  /** Reads the content. By default the same model, in calls of its own. */
  readonly quarantine?: LanguageModel | undefined;
  /** Added to the planner's system prompt, and attested as `system.prompt`. */
  readonly instructions?: string | undefined;
  readonly limits?: Partial<Limits> | undefined;
  /** A failure is answered at a multiple of this after its plan began. By default 2 seconds. */
  readonly errorDelayMs?: number | undefined;
}

export interface TurnInput {
  readonly inputs?: Readonly<Record<string, Input>> | undefined;
  readonly abortSignal?: AbortSignal | undefined;
}

/** `answer` and `error` are for the person and the host. Neither may be put into a later prompt. */
export type PlanResult =
  | { readonly status: "done"; readonly plan: string; readonly answer: Finished["answer"] }
  | { readonly status: "failed"; readonly plan: string; readonly error: unknown };

interface Parentage {
  readonly parent: Planner;
  readonly writes: readonly string[];
}

/** One conversation with a planner: a run, and the kernel that keeps its variables. */
export class Planner {
  readonly run: Run;
  readonly #settings: Settings<PlannerOptions>;
  readonly #tools: Tools;
  readonly #executors: ReadonlyMap<string, Executor>;
  readonly #context: Context;
  readonly #kernel: Residence<Kernel>;
  readonly #parentage: Parentage | undefined;

  constructor(run: Run, tools: Tools, settings: Settings<PlannerOptions>, parentage?: Parentage) {
    const { instructions, limits = {} } = settings;
    this.run = run;
    this.#settings = settings;
    this.#tools = tools;
    this.#executors = listExecutors(tools);
    this.#parentage = parentage;
    this.#kernel = new Residence(run.id, limits, async () => new Kernel());
    this.#context = new Context(async () => run);
    if (instructions)
      this.#context.add([{ source: "system.prompt", content: toContent(instructions), ifUnseen: true }]);
    this.#context.add(describeTools(tools));
  }

  /** One turn: the planner writes a plan for the person's request, and the plan runs. */
  async turn(prompt: string, input: TurnInput = {}): Promise<PlanResult> {
    this.#context.add([{ source: "user.prompt", content: toContent(prompt) }]);
    try {
      return await this.#context.level(() => this.#kernel.use((kernel) => this.#turn(kernel, prompt, input)));
    } catch (error) {
      await endResidentsIfClosed(this.run);
      throw error;
    }
  }

  /** Runs the one call that a request holds, if it has been signed. The rest of its plan is not run. */
  async resume(request: number): Promise<unknown> {
    const [settings, executors] = [this.#settings, this.#executors];
    const allowed = await authorize(settings, () => resumeIn(settings, this.run, request, executors));
    const read = (value: string) => reveal(this.run, value);
    const { status, result } = await runTool(settings, { ...allowed, read }, executors, {
      toolCallId: `request-${request}`,
      messages: [],
    });
    if (status === "error") throw result;
    return result;
  }

  /** A planner in a child run. It reads this one's variables, and as it closes hands back those that `writes` names. */
  async child(tools: Tools, { writes = [] }: { readonly writes?: readonly string[] } = {}): Promise<Planner> {
    const run = await this.#context.level((own) => own.fork({ model: nameOfModel(this.#settings.model) }));
    return new Planner(run, tools, this.#settings, { parent: this, writes });
  }

  async close(): Promise<void> {
    try {
      await this.#context.after<unknown>(() => (this.#parentage ? this.#handBack(this.#parentage) : this.run.close()));
    } finally {
      await Promise.all([this.#kernel.end(), endResidents(this.run.id)]);
    }
  }

  async #turn(kernel: Kernel, prompt: string, { inputs = {}, abortSignal: signal }: TurnInput): Promise<PlanResult> {
    const { run } = this;
    const settings = this.#settings;
    const { model, quarantine = model, instructions, errorDelayMs = 2000 } = settings;
    const { context } = await run.state();
    if (context === null || isUntrusted(context)) {
      throw new Refusal(
        "forbidden",
        "The policy does not trust the prompt or a tool's description, so no planner may see it.",
      );
    }
    const given = await this.#given(kernel, inputs);
    const brief = { model, tools: this.#tools, instructions, turns: kernel.turns, variables: [...given.keys()] };
    const written = await writePlan({ ...brief, prompt, signal });
    const plan = written.text;

    const began = performance.now();
    try {
      const stage = { settings, run, meter: this.#kernel, executors: this.#executors, quarantine, signal };
      const { answer, kept } = await runPlan(stage, written, given);
      for (const [name, variable] of kept) kernel.variables.set(name, variable);
      kernel.turns.push({ prompt, plan, hasFailed: false });
      return { status: "done", plan, answer };
    } catch (error) {
      kernel.turns.push({ prompt, plan, hasFailed: true });
      // How soon a plan fails would tell how far it came, and so something of the content.
      if (errorDelayMs > 0) await setTimeout(errorDelayMs - ((performance.now() - began) % errorDelayMs));
      return { status: "failed", plan, error };
    }
  }

  async #visible(kernel: Kernel): Promise<Map<string, Variable>> {
    const parent = this.#parentage?.parent;
    const inherited = parent ? await parent.#kernel.use((theirs) => parent.#visible(theirs)) : [];
    return new Map([...inherited, ...kernel.variables]);
  }

  async #given(kernel: Kernel, inputs: Readonly<Record<string, Input>>): Promise<Map<Slot, Variable | Input>> {
    this.#kernel.weigh(kernel.bytes);
    const all = new Map<string, Variable | Input>([...(await this.#visible(kernel)), ...Object.entries(inputs)]);
    const mayAssign = (name: string) => kernel.variables.has(name) || this.#parentage?.writes.includes(name) === true;
    return new Map(
      [...all].map(([name, held]) => [{ name, type: held.type ?? "Json", isMutable: mayAssign(name) }, held]),
    );
  }

  /** A child's handles name nothing in its parent, so its variables go back as the one value that its run returns. */
  async #handBack({ parent, writes }: Parentage): Promise<void> {
    const written = await this.#kernel.use(({ variables }) => [...variables].filter(([name]) => writes.includes(name)));
    const compute = { operation: "record", names: written.map(([name]) => name) } as const;
    const operands = written.map(([, { handle }]) => handle);
    const record = written.length > 0 ? await this.run.compute({ compute, operands }) : undefined;
    const { returned } = await this.run.close({ returns: record?.value });
    if (!returned) return;
    for (const [name, { type }] of written) {
      const picked = await parent.run.compute({
        compute: { operation: "pick", path: [name] },
        operands: [returned.value],
      });
      await parent.#kernel.use(({ variables }) => variables.set(name, { handle: picked.value, type }));
    }
  }
}

/** Opens a run whose model plans and never reads. Its key needs the `plan` right. */
export async function planner(tools: Tools, options: PlannerOptions): Promise<Planner> {
  // The runtime writes every prompt of its models itself, so it can give the word.
  const settings = resolveSettings<PlannerOptions>({ ...options, context: "complete" });
  return new Planner(await openRun(settings, { model: nameOfModel(options.model) }), tools, settings);
}
