import type { Json } from "../../json.ts";
import { commonType, isOrdered } from "../../types/compare.ts";
import { conform } from "../../types/conform.ts";
import { describeType } from "../../types/describe.ts";
import { matchKey } from "../../types/match.ts";
import { parseUrl } from "../../types/url.ts";
import type { ValueType } from "../../types/value-type.ts";
import type { Comparison, Condition, ConditionTerm, OriginName } from "../policy.ts";
import { didYouMean, type Problems, type TextPosition } from "../problem.ts";
import type { ConditionSyntax, LiteralSyntax, RelationSyntax, SubjectSyntax } from "../syntax/tree.ts";
import { elementType, listTerms, typeAfter } from "../term.ts";
import type { OpenTool, Scope } from "./declarations.ts";
import { checksFor } from "./effort.ts";
import { resolveSets } from "./names.ts";
import { type RowNames, resolveColumn, resolveRows } from "./rows.ts";
import { resolvePath } from "./targets.ts";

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

/** Where a condition stands. A rule may end at several tools, and its condition must make sense for each. */
interface Site {
  readonly tools: readonly OpenTool[];
  readonly scope: Scope;
  readonly isDeny: boolean;
  /** Inside a relation. */
  readonly row?: RowNames;
}

export function checkCondition(syntax: ConditionSyntax, site: Site, negated: boolean): Condition {
  if (syntax.kind === "not") return { kind: "not", of: checkCondition(syntax.of, site, !negated) };
  if ("of" in syntax) return { kind: syntax.kind, of: syntax.of.map((part) => checkCondition(part, site, negated)) };
  if (syntax.kind === "some") return checkRelation(syntax, site, negated);

  const { scope } = site;
  const { problems } = scope;
  const { argument, steps } = syntax.subject;
  const { term: subject, types } = checkTerm(syntax.subject, site);
  scope.effort.spend(argument, checksFor(types) * (syntax.kind === "in" ? syntax.literals.length + 1 : 1));
  if (syntax.kind !== "none" && types.some(({ kind }) => kind === "Record")) {
    const hint = "Name a field of it, or test its `links in`.";
    problems.add(argument, `\`${argument.text}\` is a record, which cannot be compared.`, hint);
  }
  const literalOf = (literal: LiteralSyntax) =>
    steps.at(-1) === "domain"
      ? checkDomain(literal, syntax.kind === "in", problems)
      : checkLiteral(literal, types, problems);
  const hasOrder = (operator: Comparison, compared: readonly ValueType[]) => {
    const unordered = operator === "==" || operator === "!=" ? undefined : compared.find((type) => !isOrdered(type));
    const hint = `\`${operator}\` takes an Int, a Number, an Amount, a Date or a \`length of\`.`;
    if (unordered) problems.add(argument, `${unordered.kind} has no order.`, hint);
    return !unordered;
  };
  switch (syntax.kind) {
    case "none":
      return { kind: "none", subject };
    case "one-of": {
      const sets = resolveSets(syntax.sets, types, scope);
      if (negated) requireLists(argument, "one of", sets, site);
      return { kind: "one-of", subject, sets };
    }
    case "in":
      return { kind: "in", subject, literals: syntax.literals.map(literalOf) };
    case "compare": {
      const { operator } = syntax;
      return {
        kind: "compare",
        subject,
        operator,
        literal: hasOrder(operator, types) ? literalOf(syntax.literal) : null,
      };
    }
    case "relate": {
      const other = checkOther(syntax.other, site);
      const common = types.flatMap((type, at) => {
        const otherType = other.types[at] ?? type;
        const message = `${describeType(type)} cannot be compared with ${describeType(otherType)}.`;
        return (
          commonType(type, otherType) ??
          problems.add(syntax.other.argument, message, "Name two plain values of the same type.") ??
          []
        );
      });
      hasOrder(syntax.operator, common);
      return { kind: "relate", subject, operator: syntax.operator, other: other.term };
    }
  }
}

function requireLists(at: TextPosition, form: string, sets: readonly OriginName[], { scope, isDeny }: Site): void {
  if (sets.every(({ source }) => scope.sources.get(source)?.kind === "list")) return;
  const [message, hint] = isDeny
    ? [
        `In a deny, \`${form}\` takes only lists.`,
        "Only a list can show that a value is not there, so every call would be denied.",
      ]
    : [`A negated \`${form}\` takes only lists.`, "A run can go without a source, and would then pass."];
  scope.problems.add(at, message, hint);
}

function checkRelation({ row, set, has }: RelationSyntax, site: Site, negated: boolean): Condition {
  const { problems } = site.scope;
  if (site.row) problems.add(row, "A `some` cannot stand inside another.", "Put them side by side, with `and`.");
  if (site.tools.some(({ parameters }) => parameters.has(row.text))) {
    problems.add(row, `\`${row.text}\` is also an argument.`, "Give the row another name.");
  }
  const rows = resolveRows(row.text, set, site.scope);
  if (!rows) return { kind: "or", of: [] };
  if (negated) requireLists(set, "some", [rows.set], site);
  const relation = { kind: "some", set: rows.set, has: checkCondition(has, { ...site, row: rows }, negated) } as const;
  if (!listTerms(relation.has).some(({ column }) => column) && !rows.isMisnamed) {
    problems.add(row, "The condition does not look at the row.", `Name a column of it, as \`${row.text}.COLUMN\`.`);
  }
  return relation;
}

/** To the right of a comparison, an unknown word is most often text that lacks its quotes. */
function checkOther(syntax: SubjectSyntax, site: Site): ReturnType<typeof checkTerm> {
  const { argument, steps } = syntax;
  const names = site.tools.flatMap(({ parameters }) => [...parameters.keys()]);
  if (argument.parts.length > 1 || names.includes(argument.text) || didYouMean(argument.text, names))
    return checkTerm(syntax, site);
  const hint = `If it is text, write it in double quotes: "${argument.text}".`;
  site.scope.problems.add(argument, `There is no argument \`${argument.text}\`.`, hint);
  return { term: { argument: argument.text, steps }, types: [] };
}

/** The term, and the type of its items in each tool. */
function checkTerm(
  { argument, steps }: SubjectSyntax,
  { tools, scope, row }: Site,
): { term: ConditionTerm; types: ValueType[] } {
  const itemType = (start: ValueType | undefined) => {
    let type = start;
    for (const step of steps) {
      if (!type) break;
      type =
        typeAfter(step, type) ??
        scope.problems.add(argument, `${elementType(type).kind} has no ${step}.`, STEP_HINTS[step]);
    }
    return type ? elementType(type) : [];
  };
  const [first, ...fields] = argument.parts.map(({ text }) => text);
  if (row && first === row.name) {
    const name = fields.join(".");
    const column = resolveColumn(row, name, argument, scope);
    return { term: { argument: name, column, steps }, types: tools.flatMap(() => itemType(column)) };
  }
  return {
    term: { argument: first ?? "", ...(fields.length > 0 && { fields }), steps },
    types: tools.flatMap((tool) => itemType(resolvePath(argument.parts, tool, scope)?.type)),
  };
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
