import type { Json } from "../../flow/json.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { ValueType } from "../../flow/types/value-type.ts";
import type { Operation } from "../../flow/wire/operation.ts";
import type { Run } from "../client/run.ts";
import type { Block, Expression, Slot, Statement } from "./program.ts";

/** A longer list fails the plan before its first round, since doing only a part of it would go unnoticed. */
export const LONGEST_LOOP = 100;

export interface PlannedCall {
  readonly tool: string;
  readonly arguments: Record<string, Json>;
  readonly handles: Record<string, string>;
  readonly plan: string;
}

/** `call` and `ask` give the handle of their result. */
export interface Effects {
  readonly run: Run;
  /** Throws to end the plan. */
  step(): void;
  call(call: PlannedCall): Promise<string>;
  ask(about: string, question: string, type: ValueType): Promise<string>;
}

/** Runs a plan on handles. `plan` is always the handle of the plan, or of the branch that the step is inside. */
export class Interpreter {
  readonly #effects: Effects;
  readonly #handles: Map<Slot, string>;

  constructor(effects: Effects, given: ReadonlyMap<Slot, string>) {
    this.#effects = effects;
    this.#handles = new Map(given);
  }

  handleOf(slot: Slot): string {
    const handle = this.#handles.get(slot);
    if (handle === undefined) throw new Error(`The variable ${slot.name} has no value`);
    return handle;
  }

  async execute(block: Block, plan: string): Promise<void> {
    for (const statement of block) await this.#statement(statement, plan);
  }

  async evaluate(expression: Expression, plan: string): Promise<string> {
    const { run, step, ask } = this.#effects;
    step();
    switch (expression.kind) {
      case "literal":
        return (await run.write({ content: expression.content, plan })).value;
      case "variable":
        return this.handleOf(expression.slot);
      case "compute": {
        const operands: string[] = [];
        for (const operand of expression.operands) operands.push(await this.evaluate(operand, plan));
        return this.#compute(expression.operation, operands, plan);
      }
      case "call":
        return this.#call(expression, plan);
      case "ask": {
        const about = await this.evaluate(expression.about, plan);
        return this.#chosenBy(plan, await ask(about, expression.question, expression.type));
      }
      case "choose": {
        const branch = await run.branch({ plan, condition: await this.evaluate(expression.test, plan) });
        const chosen = await this.evaluate(branch.condition ? expression.yes : expression.no, branch.plan);
        return this.#chosenBy(branch.plan, chosen);
      }
    }
  }

  async #statement(statement: Statement, plan: string): Promise<void> {
    const { run } = this.#effects;
    switch (statement.kind) {
      case "set":
        this.#handles.set(statement.slot, await this.evaluate(statement.value, plan));
        return;
      case "do":
        await this.evaluate(statement.value, plan);
        return;
      case "if": {
        const branch = await run.branch({ plan, condition: await this.evaluate(statement.test, plan) });
        await this.execute(branch.condition ? statement.yes : statement.no, branch.plan);
        return this.#leave(branch.plan, statement.assigns);
      }
      case "for": {
        const list = await this.evaluate(statement.list, plan);
        const branch = await run.branch({
          plan,
          condition: await this.#compute({ operation: "length" }, [list], plan),
        });
        const rounds = Number(branch.condition);
        if (rounds > LONGEST_LOOP) throw new Refusal("limit", `A loop has at most ${LONGEST_LOOP} rounds.`);
        for (let round = 0; round < rounds; round++) {
          this.#effects.step();
          this.#handles.set(
            statement.slot,
            await this.#compute({ operation: "pick", path: [round] }, [list], branch.plan),
          );
          await this.execute(statement.body, branch.plan);
        }
        return this.#leave(branch.plan, statement.assigns);
      }
    }
  }

  /** That a variable was left alone says as much about the condition as that it was assigned. */
  async #leave(branch: string, assigns: readonly Slot[]): Promise<void> {
    for (const slot of assigns) this.#handles.set(slot, await this.#chosenBy(branch, this.handleOf(slot)));
  }

  #chosenBy(plan: string, value: string): Promise<string> {
    return this.#compute({ operation: "pick", path: [] }, [value], plan);
  }

  async #compute(compute: Operation, operands: string[], plan: string): Promise<string> {
    return (await this.#effects.run.compute({ compute, operands, plan })).value;
  }

  async #call({ tool, arguments: passed }: Expression & { kind: "call" }, plan: string): Promise<string> {
    const [literals, handles]: [[string, Json][], [string, string][]] = [[], []];
    for (const [name, value] of passed) {
      if (value.kind === "literal") literals.push([name, value.content]);
      else handles.push([name, await this.evaluate(value, plan)]);
    }
    return this.#effects.call({
      tool,
      arguments: Object.fromEntries(literals),
      handles: Object.fromEntries(handles),
      plan,
    });
  }
}
