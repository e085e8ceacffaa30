import { capacityInBits } from "../../types/capacity.ts";
import { conform } from "../../types/conform.ts";
import { describeType } from "../../types/describe.ts";
import type { ValueType } from "../../types/value-type.ts";
import type { OriginName, TypedRule } from "../policy.ts";
import type { NameSyntax, TypedSyntax } from "../syntax/tree.ts";
import { elementType } from "../term.ts";
import type { Scope } from "./declarations.ts";
import { checksFor } from "./effort.ts";
import { resolveSets } from "./names.ts";
import type { Target } from "./targets.ts";

/** What follows `as`: it must fit each target, and carry no more than `mostBits`. */
export function checkChannel(
  { kind, as, at }: TypedSyntax,
  targets: readonly Target[],
  mostBits: number,
  scope: Scope,
): TypedRule["as"] {
  const { problems } = scope;
  const types = targets.flatMap((target) => {
    if (target.type) return elementType(target.type);
    problems.add(
      target.at,
      `A decider has no value to ${kind}.`,
      "Name an argument, or let people `approve` the call.",
    );
    return [];
  });
  if ("oneOf" in as) {
    if (types.some((type) => type.kind === "Record")) {
      problems.add(at, "A record cannot be `one of` a set.", "Name the field that matters, as in `pay.payout.iban`.");
    }
    const oneOf = resolveSets(as.oneOf, [...new Map(types.map((type) => [type.kind, type])).values()], scope);
    return as.after ? { oneOf, after: checkPhrases(as.after, oneOf, scope) } : { oneOf };
  }

  const type = elementType(as.type);
  if (as.type.kind === "List") {
    problems.add(at, "The rule applies to each element of a list by itself.", `Write \`as ${describeType(type)}\`.`);
  }
  const bits = capacityInBits(type);
  if (bits === undefined || bits > mostBits) {
    const carries = bits === undefined ? "is not bounded" : `carries ${bits} bits`;
    const hint = "Use Bool, an Enum, a narrower Int(a..b) or `one of` a trusted set; for more, an `approve` rule.";
    problems.add(at, `This type ${carries}, and the typed channel carries at most ${mostBits} bits.`, hint);
    return { type };
  }
  scope.effort.spend(at, checksFor(types) + (type.kind === "Enum" ? type.values.length * types.length : 0));
  const misfit = types.find((declared) => !fits(type, declared));
  if (misfit) {
    problems.add(at, `The argument is ${describeType(misfit)}, which this type does not fit.`, "Narrow its own type.");
  }
  return { type };
}

/** Each is looked for in all that the sets hold. */
const MOST_PHRASES = 32;

function checkPhrases(phrases: readonly NameSyntax[], sets: readonly OriginName[], scope: Scope): string[] {
  const { problems, sources } = scope;
  return phrases.map((phrase, place) => {
    if (place === 0 && sets.some(({ source, field }) => field !== undefined || sources.get(source)?.kind === "list")) {
      problems.add(phrase, "`after` looks into prose, not into a list or a field.", "Give those a rule of their own.");
    }
    if (place === MOST_PHRASES) problems.add(phrase, "Too many phrases.", `Keep ${MOST_PHRASES} at most.`);
    if (!/[\p{L}\p{N}]/u.test(phrase.text) || phrase.text.length > 100) {
      problems.add(phrase, "This is not a phrase.", 'Write the few words before the value: "password to".');
    }
    return phrase.text;
  });
}

function fits(narrow: ValueType, declared: ValueType): boolean {
  if (narrow.kind === "Enum" && declared.kind === "Enum") {
    const values = new Set(declared.values);
    return narrow.values.every((value) => values.has(value));
  }
  if (narrow.kind === "Enum") return narrow.values.every((value) => conform(declared, value) !== undefined);
  return (
    declared.kind === narrow.kind || declared.kind === "Json" || (narrow.kind === "Int" && declared.kind === "Number")
  );
}
