import type { Json } from "../../json.ts";
import { isOrdered } from "../../types/compare.ts";
import { conform } from "../../types/conform.ts";
import { describeType } from "../../types/describe.ts";
import { matchKey } from "../../types/match.ts";
import { parseUrl } from "../../types/url.ts";
import type { ValueType } from "../../types/value-type.ts";
import type { Condition } from "../policy.ts";
import type { Problems } from "../problem.ts";
import type { ConditionSyntax, LiteralSyntax, SubjectSyntax } from "../syntax/tree.ts";
import { elementType, typeAfter } from "../term.ts";
import type { OpenTool, Scope } from "./declarations.ts";
import { checksFor } from "./effort.ts";
import { resolveParameter, resolveSets } from "./names.ts";

const STEP_HINTS = {
  links: "`links in` takes text.",
  domain: "`domain of` takes an Email, a URL or `links in` a text.",
  length: "`length of` takes a text or a list.",
};

const LITERAL_HINTS: Partial<Record<ValueType["kind"], string>> = {
  Amount: "Write an amount with its currency: `500.00 EUR`.",
  Date: "Write a real day: `2026-12-31`.",
  Text: "Write text in double quotes.",
  IBAN: "Check its length and check digits.",
};

/** A rule may end at several tools, and its condition must make sense for each. */
export function checkCondition(
  syntax: ConditionSyntax,
  tools: readonly OpenTool[],
  scope: Scope,
  negated = false,
): Condition {
  if (syntax.kind === "not") return { kind: "not", of: checkCondition(syntax.of, tools, scope, !negated) };
  if ("of" in syntax)
    return { kind: syntax.kind, of: syntax.of.map((part) => checkCondition(part, tools, scope, negated)) };

  const { problems } = scope;
  const { argument, steps } = syntax.subject;
  const subject = { argument: argument.text, steps };
  const types = tools.flatMap((tool) => itemType(syntax.subject, tool, problems) ?? []);
  scope.effort.spend(argument, checksFor(types) * (syntax.kind === "in" ? syntax.literals.length + 1 : 1));
  if (syntax.kind !== "none" && types.some(({ kind }) => kind === "Record")) {
    problems.add(argument, `\`${argument.text}\` is a record, which cannot be compared.`, "Test its `links in`.");
  }
  const literalOf = (literal: LiteralSyntax) =>
    steps.at(-1) === "domain"
      ? checkDomain(literal, syntax.kind === "in", problems)
      : checkLiteral(literal, types, problems);
  switch (syntax.kind) {
    case "none":
      return { kind: "none", subject };
    case "one-of": {
      const sets = resolveSets(syntax.sets, types, scope);
      if (negated && sets.some(({ source }) => scope.sources.get(source)?.kind !== "list")) {
        problems.add(
          argument,
          "A negated `one of` takes only lists.",
          "A run can go without a source, and would then pass.",
        );
      }
      return { kind: "one-of", subject, sets };
    }
    case "in":
      return { kind: "in", subject, literals: syntax.literals.map(literalOf) };
    case "compare": {
      const { operator } = syntax;
      const unordered = operator === "==" || operator === "!=" ? undefined : types.find((type) => !isOrdered(type));
      if (unordered) {
        const hint = `\`${operator}\` takes an Int, a Number, an Amount, a Date or a \`length of\`.`;
        problems.add(argument, `${unordered.kind} has no order.`, hint);
      }
      return { kind: "compare", subject, operator, literal: unordered ? null : literalOf(syntax.literal) };
    }
  }
}

function itemType({ argument, steps }: SubjectSyntax, tool: OpenTool, problems: Problems): ValueType | undefined {
  let type = resolveParameter(argument, tool, problems)?.type;
  for (const step of steps) {
    if (!type) break;
    type =
      typeAfter(step, type) ?? problems.add(argument, `${elementType(type).kind} has no ${step}.`, STEP_HINTS[step]);
  }
  return type && elementType(type);
}

function checkLiteral(literal: LiteralSyntax, types: readonly ValueType[], problems: Problems): Json {
  const { value } = literal;
  const misfit = types.find((type) => conform(type, value) === undefined || matchKey(type, value) === undefined);
  if (misfit) {
    const hint = LITERAL_HINTS[misfit.kind] ?? "Write a value that the argument can have.";
    problems.add(literal, `This value is not of the type ${describeType(misfit)}.`, hint);
  }
  return value;
}

function checkDomain(literal: LiteralSyntax, mayBePattern: boolean, problems: Problems): Json {
  const written = String(literal.value);
  const wildcard = mayBePattern && written.startsWith("*.") ? "*." : "";
  const name = written.slice(wildcard.length);
  const host = /[/:?#]/.test(name) ? undefined : parseUrl(`https://${name}`)?.hostname;
  if (host === undefined || typeof literal.value !== "string") {
    const hint = 'Write "example.com", or inside `in […]`, "*.example.com" for all below it.';
    problems.add(literal, "This is not a domain.", hint);
  }
  return wildcard + host?.replace(/\.$/, "");
}
