import { describeType } from "../../types/describe.ts";
import { mapValue, type ValueType } from "../../types/value-type.ts";
import { extendPath, fansOut, findField, formatPath, listFields } from "../paths.ts";
import type { ArgumentPath } from "../policy.ts";
import { didYouMean, type TextPosition } from "../problem.ts";
import { TOO_NEW } from "../syntax/messages.ts";
import type { NameSyntax, PathSyntax } from "../syntax/tree.ts";
import { elementType } from "../term.ts";
import { noRules, type OpenParameter, type OpenRules, type OpenTool, type Scope } from "./declarations.ts";
import { isWord } from "./names.ts";

/** An argument or a field of one, or without `type`, the tool's decider. */
export interface Target {
  readonly at: TextPosition;
  readonly tool: OpenTool;
  readonly type?: ValueType;
  readonly rules: OpenRules;
}

/** Where a path ends in a tool's arguments. */
export interface Reached {
  readonly parameter: OpenParameter;
  readonly path: ArgumentPath;
  readonly type: ValueType;
  /** It can hold several values: it is a list, or lies in a list or a map. */
  readonly isMany: boolean;
}

const joinNames = (parts: readonly NameSyntax[]): string => parts.map(({ text }) => text).join(".");

export function resolveTool(path: Pick<PathSyntax, "line" | "column" | "text">, { tools, problems }: Scope) {
  const hint = () => didYouMean(path.text, tools.keys()) ?? "Declare it with `tool`.";
  return tools.get(path.text) ?? problems.add(path, `There is no tool \`${path.text}\`.`, hint());
}

/** `TOOL.ARGUMENT.FIELD`. A tool's name may have dots too, and the longest that is declared is meant. */
export function splitAtTool(
  { parts }: PathSyntax,
  { tools }: Scope,
): { tool: OpenTool; rest: NameSyntax[] } | undefined {
  for (let length = parts.length - 1; length > 0; length--) {
    const tool = tools.get(joinNames(parts.slice(0, length)));
    if (tool) return { tool, rest: parts.slice(length) };
  }
  return undefined;
}

/** `ARGUMENT.FIELD`, in one tool. */
export function resolvePath(
  [name, ...fields]: readonly NameSyntax[],
  tool: OpenTool,
  { problems }: Scope,
): Reached | undefined {
  if (!name) return undefined;
  const parameter = tool.parameters.get(name.text);
  if (!parameter) {
    const names = [...tool.parameters.keys()];
    const hint = didYouMean(name.text, names) ?? (names.length > 0 ? `It has ${names.join(", ")}.` : "It has none.");
    return problems.add(name, `\`${tool.name}\` has no argument \`${name.text}\`.`, hint);
  }
  const { type } = parameter;
  let reached: Reached = { parameter, path: { argument: name.text }, type, isMany: type.kind === "List" };
  for (const step of fields) {
    const field = findField(reached.type, step.text);
    if (!field) {
      const names = listFields(reached.type).map((known) => known.name);
      const declare = `It is ${describeType(reached.type).slice(0, 80)}. To reach inside it, declare it as a record: \`{ ${step.text}: Text }\`.`;
      const hint = didYouMean(step.text, names) ?? (names.length > 0 ? `It has ${names.join(", ")}.` : declare);
      return problems.add(step, `\`${formatPath(reached.path)}\` has no field \`${step.text}\`.`, hint);
    }
    const isMany = reached.isMany || fansOut(reached.type) || field.type.kind === "List";
    reached = { parameter, path: extendPath(reached.path, field.name), type: field.type, isMany };
  }
  return reached;
}

function rulesAt({ parameter, path }: Reached): OpenRules {
  if (!path.fields) return parameter.rules;
  const key = JSON.stringify(path.fields);
  const rules = parameter.inner.get(key) ?? noRules();
  parameter.inner.set(key, rules);
  return rules;
}

/** A `*` at the end stands for each argument, or each field of a record. In a map it is the name of the values. */
function expand(rest: readonly NameSyntax[], tool: OpenTool, scope: Scope): (readonly NameSyntax[])[] {
  const [outer, last] = [rest.slice(0, -1), rest.at(-1)];
  if (!last || !isWord(last, "*")) return [rest];
  const named = (text: string) => [...outer, { ...last, text }];
  if (outer.length === 0) return [...tool.parameters.keys()].map(named);
  const type = resolvePath(outer, tool, scope)?.type;
  const fields = type && !mapValue(elementType(type)) ? listFields(type) : [];
  return fields.length > 0 ? fields.map(({ name }) => named(name)) : [rest];
}

function refuseTarget(path: PathSyntax, scope: Scope): Target[] {
  const { tools, problems } = scope;
  if (tools.has(path.text)) {
    problems.add(path, "A rule ends at an argument.", `Write \`${path.text}.*\`, or name one of its arguments.`);
  } else if (path.text === "plan.branch") {
    problems.add(path, "A plan's branch can only be endorsed as a type.", "Write `endorse plan.branch as Bool`.");
  } else {
    const names = path.parts.map((_, at) => joinNames(path.parts.slice(0, Math.max(1, at))));
    const text = names.findLast((name) => didYouMean(name, tools.keys())) ?? names.at(-1) ?? path.text;
    resolveTool({ ...path, text }, scope);
  }
  return [];
}

export function resolveTargets(path: PathSyntax, scope: Scope): Target[] {
  const { problems, effort, under } = scope;
  const { tool, rest: [first, ...inner] = [] } = splitAtTool(path, scope) ?? {};
  if (!tool || !first) return refuseTarget(path, scope);
  if (inner.length > 0 && !under.controlSyntax) problems.add(path, ...TOO_NEW);
  if (inner.length === 0 && isWord(first, "call")) {
    if (tool.parameters.has("call")) {
      problems.add(
        first,
        "`call` could be the argument or the decider.",
        `For the argument, write \`${tool.name}."call"\`.`,
      );
    }
    tool.call ??= noRules();
    return [{ at: path, tool, rules: tool.call }];
  }
  if (isWord(first, "*") && tool.parameters.size === 0) {
    const hint = `A tool with no arguments needs no rule. To guard it, name \`${tool.name}.call\`.`;
    problems.add(path, `\`${tool.name}\` has no arguments, so this would do nothing.`, hint);
  }
  const paths = expand([first, ...inner], tool, scope);
  effort.spend(path, paths.length);
  return paths.flatMap((names) => {
    const reached = resolvePath(names, tool, scope);
    return reached ? { at: path, tool, type: reached.type, rules: rulesAt(reached) } : [];
  });
}
