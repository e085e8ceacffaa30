import type { FlowRule, OriginName, Rule, TypedRule } from "../policy.ts";
import type { Written } from "../syntax/read.ts";
import type { PathSyntax, RuleSyntax } from "../syntax/tree.ts";
import { checkApproval } from "./approve.ts";
import { checkCondition } from "./conditions.ts";
import { addControl } from "./controls.ts";
import type { Scope } from "./declarations.ts";
import { isWord, resolveOrigin } from "./names.ts";
import { splitArguments } from "./parts.ts";
import { resolveTargets, type Target } from "./targets.ts";
import { checkChannel } from "./typed.ts";

/** Checks each rule, and files it under every argument that it ends at. */
export function addRules(statements: readonly Written[], bitsPerElement: number, scope: Scope) {
  const rules = new Map<number, Rule>();
  const branchEndorsements: TypedRule[] = [];
  for (const { syntax, line, text } of statements) {
    if (syntax.kind === "require" || syntax.kind === "limit" || syntax.kind === "once") {
      rules.set(line, addControl({ syntax, line, text }, scope));
    }
    if (!("targets" in syntax)) continue;
    const mayBranch = syntax.kind === "endorse" && "type" in syntax.as;
    const paths = syntax.targets.filter((path) => !(mayBranch && path.text === "plan.branch"));
    const targets = paths.flatMap((path) => resolveTargets(path, scope));
    const rule = ruleOf({ syntax, line, text }, targets, bitsPerElement, scope);
    rules.set(line, rule);
    for (const filed of new Set(targets.map((target) => target.rules))) filed[rule.kind].push(rule);
    if (rule.kind === "endorse" && paths.length < syntax.targets.length) branchEndorsements.push(rule);
  }
  for (const tool of scope.tools.values()) splitArguments(tool, scope);
  return { rules, branchEndorsements };
}

function ruleOf(
  written: Written<RuleSyntax>,
  targets: readonly Target[],
  bitsPerElement: number,
  scope: Scope,
): FlowRule {
  const { syntax, line, text } = written;
  const tools = [...new Set(targets.map((target) => target.tool))];
  const when = "condition" in syntax ? syntax.condition : undefined;
  // A deny is lifted only by a condition that is known to be false, so it is checked as its negation would be.
  const condition = when && {
    condition: checkCondition(when, { tools, scope, isDeny: syntax.kind === "deny" }, syntax.kind === "deny"),
  };
  switch (syntax.kind) {
    case "deny":
      return { kind: "deny", line, text, from: resolveFrom(syntax.origins, scope), ...condition };
    case "allow": {
      const { unchanged } = syntax;
      const decider = targets.find((target) => !target.type);
      if (unchanged && decider) scope.problems.add(decider.at, "A decider is not passed on unchanged.", "Write `->`.");
      return { kind: "allow", line, text, from: resolveFrom(syntax.origins, scope), unchanged, ...condition };
    }
    case "endorse":
    case "release":
      return { kind: syntax.kind, line, text, as: checkChannel(syntax, targets, bitsPerElement, scope) };
    case "approve":
      return { line, text, ...checkApproval(syntax, scope), ...condition };
  }
}

function resolveFrom(paths: readonly PathSyntax[], scope: Scope): "any" | OriginName[] {
  const any = paths.find((path) => isWord(path, "any"));
  if (!any) return paths.flatMap((path) => resolveOrigin(path, scope) ?? []);
  if (paths.length > 1) scope.problems.add(any, "`any` already covers every origin.", "Remove it, or the others.");
  if (scope.sources.has("any")) scope.problems.add(any, "`any` is also a declared name.", "Rename that declaration.");
  return "any";
}
