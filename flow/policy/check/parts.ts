import type { RecordField, ValueType } from "../../types/value-type.ts";
import { extendPath, fansOut, formatPath, listFields } from "../paths.ts";
import type { ArgumentPath, Part, Rules } from "../policy.ts";
import { elementType } from "../term.ts";
import type { OpenParameter, OpenTool, Scope } from "./declarations.ts";

/** A name goes into the leaf with each of its facts. */
const LONGEST_PART = 128;

const hasCriticalField = (type: ValueType): boolean =>
  listFields(type).some((field) => field.critical || hasCriticalField(field.type));

function joinRules(outer: Rules, own: Rules | undefined): Rules {
  if (!own) return outer;
  const both = <Kind extends keyof Rules>(kind: Kind) =>
    [...new Set<Rules[Kind][number]>([...outer[kind], ...own[kind]])].sort((a, b) => a.line - b.line);
  return {
    allow: both("allow"),
    deny: both("deny"),
    endorse: both("endorse"),
    release: both("release"),
    approve: both("approve"),
  };
}

/** Opens each record that has something critical or ruled inside it. Every value of the argument is in exactly one part. */
function split({ name, type, critical, rules, inner }: OpenParameter, { problems, effort }: Scope): Part[] | undefined {
  // Each key is a path as JSON, so a path lies around another if the text before its last bracket starts the other's.
  const isRuledInside = ({ fields }: ArgumentPath) =>
    [...inner.keys()].some((key) => !fields || key.startsWith(`${JSON.stringify(fields).slice(0, -1)},`));
  const isOpened = (part: Part) => isRuledInside(part.path) || hasCriticalField(part.type);

  const open = (outer: Part): Part[] => {
    for (const { line, kind } of [...outer.rules.endorse, ...outer.rules.release]) {
      const message = `\`${outer.name}\` is checked field by field, so no rule can ${kind} it whole.`;
      problems.add({ line, column: 1 }, message, "Name its fields.");
    }
    return listFields(outer.type).flatMap((field: RecordField) => {
      const path = extendPath(outer.path, field.name);
      const part: Part = {
        name: formatPath(path),
        path,
        type: fansOut(outer.type) ? { kind: "List", of: elementType(field.type) } : field.type,
        critical: outer.critical || field.critical === true,
        rules: joinRules(outer.rules, inner.get(JSON.stringify(path.fields))),
      };
      effort.spend({ line: 1, column: 1 }, 1 + inner.size + Object.values(part.rules).flat().length);
      return isOpened(part) ? open(part) : [part];
    });
  };
  const whole = { name, path: { argument: name }, type, critical, rules };
  return isOpened(whole) ? open(whole) : undefined;
}

/** Once all rules are filed. */
export function splitArguments(tool: OpenTool, scope: Scope): void {
  const parameters = [...tool.parameters.values()];
  for (const parameter of parameters) {
    const parts = split(parameter, scope);
    if (parts) parameter.parts = parts;
  }
  if (!parameters.some(({ parts }) => parts)) return;

  const at = { line: tool.line, column: 1 };
  const checked = parameters.flatMap(({ name, parts }) => parts?.map((part) => part.name) ?? name);
  const { argumentsPerCall } = scope.under.limits;
  if (checked.length > argumentsPerCall) {
    const message = `\`${tool.name}\` has more than ${argumentsPerCall} arguments and fields to check one by one.`;
    scope.problems.add(at, message, "Make a whole record critical, or give it one rule.");
  }
  const unfit = checked.find((name, place) => name.length > LONGEST_PART || checked.indexOf(name) < place);
  if (unfit !== undefined) {
    const message = `\`${unfit.slice(0, LONGEST_PART)}\` names two things, or is longer than ${LONGEST_PART} characters.`;
    scope.problems.add(at, message, "Rename the argument or the field.");
  }
}
