import { commonType } from "../../types/compare.ts";
import { conform } from "../../types/conform.ts";
import { describeType } from "../../types/describe.ts";
import { formatPath } from "../paths.ts";
import type { ArgumentPath, LimitRule, OnceRule, RequireRule, Window } from "../policy.ts";
import type { Written } from "../syntax/read.ts";
import type { ControlSyntax, LimitSyntax, NameSyntax, PathSyntax, RequireSyntax } from "../syntax/tree.ts";
import { elementType } from "../term.ts";
import type { OpenTool, Scope } from "./declarations.ts";
import { checkDuration } from "./duration.ts";
import { type Reached, resolvePath, resolveTool, splitAtTool } from "./targets.ts";

type ControlRule = RequireRule | LimitRule | OnceRule;
type Checked<Rule> = readonly [rule: Omit<Rule, "line" | "text">, tools: readonly OpenTool[]];

/** Each leaves a fact in the decision's leaf, whose size is bounded. */
const MOST_CONTROLS = 32;
const MOST_KEYS = 8;
const LONGEST_WINDOW_DAYS = 3660;

/** Checks a control, and files it under each tool that it holds. */
export function addControl({ syntax, line, text }: Written<ControlSyntax>, scope: Scope): ControlRule {
  const at = { line, column: 1 };
  const [checked, tools] = checkControl(syntax, scope);
  const rule: ControlRule = { ...checked, line, text };
  for (const { name, controls } of new Set(tools)) {
    if (controls.push(rule) !== MOST_CONTROLS + 1) continue;
    scope.problems.add(at, `\`${name}\` has too many controls.`, `Keep ${MOST_CONTROLS} at most.`);
  }
  return rule;
}

function checkControl(
  syntax: ControlSyntax,
  scope: Scope,
): Checked<RequireRule> | Checked<LimitRule> | Checked<OnceRule> {
  if (syntax.kind === "require") return checkRequire(syntax, scope);
  if (syntax.kind === "limit") return checkLimit(syntax, scope);
  const tools = syntax.tools.flatMap((path) => resolveTool(path, scope) ?? []);
  const window = syntax.window && { window: checkWindow(syntax.window, scope) };
  const names = [...new Set(tools.map(({ name }) => name))];
  return [{ kind: "once", tools: names, by: checkKeys(syntax.by, tools, scope), ...window }, tools];
}

const checkWindow = (window: NameSyntax, { problems }: Scope): Window =>
  window.text === "run"
    ? { per: "run" }
    : {
        per: "time",
        ms: checkDuration(window, LONGEST_WINDOW_DAYS, "Calls cannot be counted for this time.", problems),
      };

/** An argument of the tool, written with or without the tool's name. */
function resolveIn(path: PathSyntax, tool: OpenTool, scope: Scope): Reached | undefined {
  const named = tool.parameters.has(path.parts[0]?.text ?? "") ? undefined : splitAtTool(path, scope);
  scope.effort.spend(path, 1);
  return resolvePath(named?.tool === tool ? named.rest : path.parts, tool, scope);
}

function checkKeys(keys: readonly PathSyntax[], tools: readonly OpenTool[], scope: Scope): ArgumentPath[] {
  const { problems } = scope;
  return keys.flatMap((key, place) => {
    if (place === MOST_KEYS) problems.add(key, "Too many keys.", `Keep ${MOST_KEYS} at most.`);
    const reached = tools.flatMap((tool) => resolveIn(key, tool, scope) ?? []);
    if (reached.some(({ isMany, type }) => isMany || type.kind === "Record" || type.kind === "Json")) {
      problems.add(
        key,
        `\`${key.text}\` is not one plain value, so it cannot be a key.`,
        "Name an argument or a field that is no list, record or Json, and lies in no list.",
      );
    } else if (new Set(reached.map(({ type }) => type.kind)).size > 1) {
      problems.add(key, `\`${key.text}\` has another type in each tool.`, "Declare it alike in all of them.");
    }
    return reached[0]?.path ?? [];
  });
}

function resolveSum(path: PathSyntax, most: LimitSyntax["most"], scope: Scope): [OpenTool, ArgumentPath][] {
  const { problems } = scope;
  const named = splitAtTool(path, scope);
  if (!named && scope.tools.has(path.text)) {
    problems.add(path, "A sum is of an argument.", `Name one, or write \`count of ${path.text}\`.`);
  } else if (!named) resolveTool({ ...path, text: path.parts[0]?.text ?? "" }, scope);
  const reached = named && resolvePath(named.rest, named.tool, scope);
  if (!named || !reached) return [];
  const { kind } = elementType(reached.type);
  if (kind !== "Amount" && kind !== "Int" && kind !== "Number") {
    problems.add(path, `${kind} cannot be added up.`, "Name an Amount, an Int or a Number.");
  } else if (kind === "Amount" && conform({ kind }, most.value) === undefined) {
    problems.add(most, "This is not an amount.", "Write it with its currency: `500.00 EUR`.");
  } else if (kind !== "Amount" && !(typeof most.value === "number" && most.value >= 0 && Number.isFinite(most.value))) {
    problems.add(most, `A sum of ${kind} is limited by a plain number.`, "Write a number from 0 up.");
  }
  return [[named.tool, reached.path]];
}

function checkLimit({ measure, counted, most, window, by }: LimitSyntax, scope: Scope): Checked<LimitRule> {
  const { problems } = scope;
  const counts = new Map<OpenTool, ArgumentPath | null>();
  for (const path of counted) {
    const tool = measure === "count" ? resolveTool(path, scope) : undefined;
    for (const [named, sum] of measure === "sum"
      ? resolveSum(path, most, scope)
      : tool
        ? [[tool, null] as const]
        : []) {
      if (counts.has(named)) problems.add(path, `\`${named.name}\` is here twice.`, "Name each tool once.");
      counts.set(named, sum);
    }
  }
  if (measure === "count" && !(Number.isSafeInteger(most.value) && Number(most.value) >= 0)) {
    problems.add(most, "This is not a number of calls.", "Write a whole number from 0 up.");
  }
  const tools = [...counts.keys()];
  const rule = {
    kind: "limit",
    counts: Object.fromEntries([...counts].map(([{ name }, sum]) => [name, sum])),
    most: typeof most.value === "number" ? most.value : String(conform({ kind: "Amount" }, most.value)),
    window: checkWindow(window, scope),
    by: checkKeys(by, tools, scope),
  } as const;
  return [rule, tools];
}

function checkRequire(syntax: RequireSyntax, scope: Scope): Checked<RequireRule> {
  const { problems } = scope;
  const earlier = resolveTool(syntax.earlier, scope);
  const tools = syntax.tools.flatMap((path) => resolveTool(path, scope) ?? []);
  if (earlier && tools.includes(earlier)) {
    problems.add(syntax.earlier, `\`${earlier.name}\` could then never be called a first time.`, "Name another tool.");
  }
  const equal = syntax.equal.flatMap((pair, place) => {
    if (place === MOST_KEYS) problems.add(pair[0], "Too many arguments.", `Keep ${MOST_KEYS} at most.`);
    // With their tools' names, the two sides may stand in either order.
    const [left, right] = splitAtTool(pair[1], scope)?.tool === earlier ? [pair[1], pair[0]] : pair;
    const was = earlier && resolveIn(left, earlier, scope);
    const later = tools.flatMap((tool) => resolveIn(right, tool, scope) ?? []);
    if (!was || !later[0]) return [];
    const misfit = later.find(({ type }) => !commonType(elementType(was.type), elementType(type)));
    if (misfit) {
      const message = `${describeType(was.type)} cannot be compared with ${describeType(misfit.type)}.`;
      problems.add(right, message, "Name two plain values of the same type.");
    }
    const many = [was, ...later].find(({ isMany }) => isMany);
    if (many && syntax.equal.length > 1) {
      problems.add(left, `\`${formatPath(many.path)}\` can hold several values.`, "Give it a `require` of its own.");
    }
    return { earlier: was.path, later: later[0].path };
  });
  return [{ kind: "require", earlier: syntax.earlier.text, equal }, tools];
}
