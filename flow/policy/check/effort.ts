import type { ValueType } from "../../types/value-type.ts";
import type { Problems, TextPosition } from "../problem.ts";

/** A rule is checked for each argument that it ends at, and so is each value that it names, which multiplies. */
const MOST_CHECKS = 500_000;
const ENUM_VALUES_PER_CHECK = 100;

/** What it takes to check one value against each of these types. */
export const checksFor = (types: readonly ValueType[]): number =>
  types.reduce((sum, type) => sum + 1 + (type.kind === "Enum" ? type.values.length / ENUM_VALUES_PER_CHECK : 0), 0);

/** Bounds the work of checking a policy, which an agent may have proposed. */
export class Effort {
  readonly #problems: Problems;
  #checks = 0;

  constructor(problems: Problems) {
    this.#problems = problems;
  }

  spend(at: TextPosition, checks: number): void {
    this.#checks += checks;
    if (this.#checks <= MOST_CHECKS) return;
    const message =
      "The rules, times the arguments that they end at and the values that they name, are too many to check.";
    this.#problems.add(at, message, "Move long sets of values into a `list`.");
    this.#problems.throwIfAny();
  }
}
