import { isUntrusted, join, makeLabel } from "../../label.ts";
import type { Rules as GateRules } from "../../rules.ts";
import type { Control, Field, FlowRule, Parameter, Part, Rules, Source, Tool } from "../policy.ts";
import type { Problems } from "../problem.ts";
import type { Written } from "../syntax/read.ts";
import type { FieldSyntax, NameSyntax, PathSyntax, ShapeSyntax, ToolSyntax } from "../syntax/tree.ts";
import { Effort } from "./effort.ts";
import { checkReaders, checkRecipients } from "./readers.ts";

/** Rules, while the policy's statements are still being added to them. */
export type OpenRules = { readonly [Kind in keyof Rules]: FlowRule[] } & Rules;

export interface OpenParameter extends Parameter {
  readonly rules: OpenRules;
  /** The rules that end at a field of it, by the field's path as JSON. */
  readonly inner: Map<string, OpenRules>;
  parts?: readonly Part[];
}

export interface OpenTool extends Omit<Tool, "parameters" | "call"> {
  readonly parameters: ReadonlyMap<string, OpenParameter>;
  readonly controls: Control[];
  call?: OpenRules;
}

/** What rules can name, and where their faults go. */
export interface Scope {
  readonly sources: ReadonlyMap<string, Source>;
  readonly tools: ReadonlyMap<string, OpenTool>;
  readonly problems: Problems;
  readonly effort: Effort;
  /** The version of the gate's rules that the text is read under. */
  readonly under: GateRules;
}

export const noRules = (): OpenRules => ({ allow: [], deny: [], endorse: [], release: [], approve: [] });

const UNDECLARED_RESULT: ShapeSyntax = { integrity: "untrusted", confidentiality: "secret", fields: [] };

export function declare(statements: readonly Written[], problems: Problems, under: GateRules): Scope {
  const sources = new Map<string, Source>();
  const tools = new Map<string, OpenTool>();
  const lines = new Map<string, number>();
  // Fields claim their dotted names too, so that `a.b` never means two things.
  const claim = (name: string, at: NameSyntax) => {
    const line = lines.get(name);
    if (line !== undefined) problems.add(at, `\`${name}\` is already declared on line ${line}.`, "Rename one of them.");
    else lines.set(name, at.line);
    return line === undefined;
  };
  for (const { syntax, line } of statements) {
    if (syntax.kind !== "source" && syntax.kind !== "list" && syntax.kind !== "tool") continue;
    const { name } = syntax;
    if (!claim(name.text, name)) continue;
    const shape = syntax.kind === "tool" ? (syntax.clauses.returns ?? UNDECLARED_RESULT) : syntax.shape;
    for (const { path } of shape.fields) claim(`${name.text}.${path.text}`, path);
    const takesMaps = under.controlSyntax && syntax.kind !== "list";
    for (const path of [name, ...(takesMaps ? [] : shape.fields.map((field) => field.path))])
      refuseWildcard(path, problems);
    if (takesMaps) checkMaps(shape, problems);
    checkShape(name, shape, problems);
    if (syntax.kind === "list") checkList(name, shape, problems);
    const declared = sourceOf(syntax.kind === "tool" ? "result" : syntax.kind, name.text, line, shape);
    const source = shape.readers ? { ...declared, readers: checkReaders(declared, shape.readers, problems) } : declared;
    sources.set(name.text, source);
    if (syntax.kind === "tool") tools.set(name.text, toolOf(syntax, source, problems, under));
  }
  return { sources, tools, problems, effort: new Effort(problems), under };
}

function sourceOf(kind: Source["kind"], name: string, line: number, shape: ShapeSyntax): Source {
  const label = makeLabel(shape.integrity, shape.confidentiality);
  const fields = shape.fields.map((field) => fieldOf(field, shape));
  return {
    kind,
    name,
    line,
    format: shape.format ?? (fields.length > 0 ? "json" : "text"),
    label,
    whole: fields.map((field) => field.label).reduce(join, label),
    fields: new Map(fields.map((field) => [field.path, field])),
    ...(shape.pinned && { pinned: shape.pinned.map(({ text }) => text.toLowerCase()) }),
  };
}

function fieldOf({ path, type, writable, integrity, confidentiality }: FieldSyntax, shape: ShapeSyntax): Field {
  const label = makeLabel(
    writable ? "untrusted" : (integrity ?? shape.integrity),
    confidentiality ?? shape.confidentiality,
  );
  return { path: path.text, type, label, writable, ...(path.parts.some(isStar) && { anyKey: true }) };
}

function toolOf(
  { name, parameters, clauses }: ToolSyntax,
  result: Source,
  problems: Problems,
  { limits }: GateRules,
): OpenTool {
  if (parameters.length > limits.argumentsPerCall) {
    problems.add(name, `A tool has at most ${limits.argumentsPerCall} arguments.`, "Gather some into a record.");
  }
  if (name.text === "plan" && parameters.some((parameter) => parameter.name.text === "branch")) {
    problems.add(name, "`plan.branch` stands for a plan's branch condition.", "Rename the tool or its argument.");
  }
  if (clauses.errors === "trusted" && isUntrusted(result.whole)) {
    const hint = "An error is never more trusted than the result. Remove `errors trusted`, or trust the whole result.";
    problems.add(name, `The result of \`${name.text}\` is untrusted, so its errors cannot be trusted.`, hint);
  }
  const declared = parameters.map(
    ({ name: { text }, type, optional, critical = false }): OpenParameter => ({
      name: text,
      type,
      optional,
      critical,
      rules: noRules(),
      inner: new Map(),
    }),
  );
  return {
    name: name.text,
    line: result.line,
    clearance: clauses.up ?? "public",
    lookup: clauses.lookup ?? false,
    ...(clauses.is && { kind: clauses.is }),
    result,
    ...(clauses.errors === "trusted" && { trustsErrors: true }),
    parameters: new Map(declared.map((parameter) => [parameter.name, parameter])),
    controls: checkRecipients(name, parameters, result.line, problems),
  };
}

const isStar = ({ text, quoted }: NameSyntax): boolean => text === "*" && !quoted;

/** Where one field has `*`, no other names a key, or a value would have two labels. */
function checkMaps({ fields }: ShapeSyntax, problems: Problems): void {
  const paths = fields.map(({ path }) => path);
  if (!paths.some(({ parts }) => parts.some(isStar))) return;
  const isMap = new Map<string, boolean>();
  for (const path of paths) {
    let prefix = "";
    for (const part of path.parts) {
      for (const name of part.text.split(".")) {
        if ((isMap.get(prefix) ?? isStar(part)) !== isStar(part) || (name === "*" && !isStar(part))) {
          problems.add(part, "`*` stands for every key here, so no field can name one.", "Write `*` in all of them.");
        }
        isMap.set(prefix, isStar(part));
        prefix += `${name}.`;
      }
    }
  }
}

function refuseWildcard({ parts }: PathSyntax, problems: Problems): void {
  const star = parts.find(isStar);
  if (star) problems.add(star, "`*` cannot be declared.", "Name each one. A path passes through lists by itself.");
}

function checkShape(name: NameSyntax, { format, fields, pinned = [] }: ShapeSyntax, problems: Problems): void {
  if (format === "text" && fields.length > 0) {
    problems.add(name, "Text has no fields.", "Declare its format as `json` or `yaml`.");
  }
  for (const digest of pinned.filter(({ text }) => !/^[\da-f]{64}$/i.test(text))) {
    problems.add(digest, "This is not a SHA-256 digest.", "Write its 64 hexadecimal digits.");
  }
  const paths = new Set(fields.map(({ path }) => path.text));
  for (const { path, writable, integrity } of fields) {
    if (writable && integrity === "trusted") {
      problems.add(path, `\`${path.text}\` is writable, so it cannot be trusted.`, "Remove `trusted` or `writable`.");
    }
    const outer = [...path.text.matchAll(/\./g)]
      .map(({ index }) => path.text.slice(0, index))
      .find((start) => paths.has(start));
    if (outer) problems.add(path, `\`${path.text}\` lies inside \`${outer}\`.`, "Declare the inner fields only.");
  }
}

function checkList(name: NameSyntax, { format, fields, pinned }: ShapeSyntax, problems: Problems): void {
  if (fields.length === 0) problems.add(name, "A list needs its columns.", "Add them: `{ iban: IBAN, name: Text }`.");
  if (format || pinned) problems.add(name, "A list has no format and is not pinned.", "It is read from its CSV file.");
  for (const { path, type } of fields) {
    if (path.text.includes(".") || type.kind === "List" || type.kind === "Record") {
      problems.add(path, `The column \`${path.text}\` must hold one plain value.`, "Give each value its own column.");
    }
  }
}
