import canonicalize from "canonicalize";
import { listElements, valuesAt } from "../content/fields.ts";
import type { ComputeCommand } from "../decide/value.ts";
import type { Body } from "../events/event.ts";
import type { Json } from "../json.ts";
import type { Source } from "../policy/policy.ts";
import { elementType } from "../policy/term.ts";
import { Refusal } from "../refusal.ts";
import { isSelection } from "../run/computation.ts";
import { isUnder } from "../run/provenance.ts";
import { valueIn } from "../run/state.ts";
import { conform } from "../types/conform.ts";
import { type Operation, operationSchema } from "../wire/operation.ts";
import { echoes } from "./echo.ts";
import { runOperation } from "./operation.ts";
import type { Evidence } from "./trusted-set.ts";

/** Follows a pick along the declared fields. A name with a dot in it is one name, and so is never a declared path. */
function follow(source: Source, from: string, operation: Operation): { field: string; beyond?: true } {
  let field = from;
  for (const step of operation.operation === "pick" ? operation.path : []) {
    if (typeof step === "number") continue;
    const under = (name: string) => (field === "" ? name : `${field}.${name}`);
    if ([...source.fields.values()].some(({ path, anyKey }) => anyKey && isUnder(path, under("*")))) {
      field = under("*");
      continue;
    }
    const next = under(step);
    const isDeclared =
      step !== "" && !step.includes(".") && [...source.fields.keys()].some((path) => isUnder(path, next));
    if (!isDeclared) return { field, beyond: true };
    field = next;
  }
  return { field };
}

/** Whether each declared field at or around the place that a pick has reached has its declared type. */
function isWellFormed(source: Source, from: string, whole: Json, reached: string): boolean {
  return [...source.fields.values()].every(({ path, type, anyKey }) => {
    if (!isUnder(reached, path) || !isUnder(path, from)) return true;
    const values =
      path === from ? listElements(whole) : valuesAt(whole, from === "" ? path : path.slice(from.length + 1), anyKey);
    return values.every((value) => conform(elementType(type), value) !== undefined);
  });
}

export function computeResult({ scope, content }: Evidence, operation: Operation, operands: readonly number[]): Json {
  return runOperation(
    operation,
    operands.map((index) => content.structured(valueIn(scope.family, scope.run, index))),
    scope.rules,
  );
}

export function examineComputed(evidence: Evidence, command: ComputeCommand): Body<"value.computed">["facts"] {
  const { scope, content } = evidence;
  const operation = operationSchema.parse(content.get(command.parameters));
  const result = content.get(command.content);
  const isResult = canonicalize(computeResult(evidence, operation, command.operands)) === canonicalize(result);
  if (operation.operation !== command.operation || !isResult) {
    throw new Refusal("invalid", "The value is not the result of its operation.");
  }

  const [first] = command.operands;
  const whole = first === undefined ? undefined : valueIn(scope.family, scope.run, first);
  if (!whole?.fields || !isSelection(command.operation)) return {};
  const { source, path, lookup } = whole.fields;
  const reached = follow(source, path, operation);
  const call = lookup === undefined ? undefined : scope.family.calls.get(lookup);
  return {
    ...reached,
    malformed: isWellFormed(source, path, content.structured(whole), reached.field) ? undefined : true,
    echoed: (call && echoes(call, () => result, evidence)) || undefined,
  };
}
