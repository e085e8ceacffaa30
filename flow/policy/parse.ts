import { newestRules } from "../rules.ts";
import type { ValueType } from "../types/value-type.ts";
import { checkBudgets } from "./check/budgets.ts";
import { declare } from "./check/declarations.ts";
import { checkFeeds } from "./check/feeds.ts";
import { addRules } from "./check/rules.ts";
import type { Policy } from "./policy.ts";
import { PolicyError, Problems } from "./problem.ts";
import { readStatements, readType } from "./syntax/read.ts";

export { isPolicyError, PolicyError } from "./problem.ts";

/** These make a line show on a reviewer's screen in another order, or as two, than the parser reads it. */
const MISLEADING = /[\v\f\u0085\u2028-\u202e\u2066-\u2069]/;

/** Reads and checks a policy. Throws a `PolicyError` with the problems that it finds. */
export function parsePolicy(written: string, under = newestRules()): Policy {
  const { limits } = under;
  if (written.length > limits.policyBytes || new TextEncoder().encode(written).length > limits.policyBytes) {
    const message = "The policy is larger than the limit policyBytes, 1 MiB.";
    throw new PolicyError([{ line: 1, column: 1, message, hint: "Move long sets of values into a `list`." }]);
  }
  const text = written.replace(/^\uFEFF/, "");
  const problems = new Problems();
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    const column = line.search(MISLEADING) + 1;
    if (column > 0) problems.add({ line: at + 1, column }, "An invisible character reorders this line.", "Delete it.");
  }
  const statements = readStatements(text, problems, under);
  // A statement that did not parse would make every use of its names look like another problem.
  problems.throwIfAny();

  const budgets = checkBudgets(statements, problems, under);
  const scope = declare(statements, problems, under);
  const { rules, branchEndorsements } = addRules(statements, budgets.bitsPerElement, scope);
  const feeds = checkFeeds(statements, scope);
  problems.throwIfAny();
  return { sources: scope.sources, tools: scope.tools, branchEndorsements, rules, feeds, ...budgets };
}

/** Reads a type as a policy writes it. Throws a `PolicyError`. */
export function parseType(text: string, under = newestRules()): ValueType {
  const { limits } = under;
  const problems = new Problems();
  const type =
    text.length > limits.policyBytes
      ? problems.add({ line: 1, column: 1 }, "The type is larger than the limit policyBytes.", "Write it more simply.")
      : readType(text, problems, under);
  problems.throwIfAny();
  if (type) return type;
  throw new PolicyError([{ line: 1, column: 1, message: "Expected a type.", hint: "For example: `IBAN`" }]);
}
