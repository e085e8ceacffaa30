import { listElements } from "../content/fields.ts";
import { getField, isRecord, type Json } from "../json.ts";
import { mapValue, type RecordField, type ValueType } from "../types/value-type.ts";
import type { ArgumentPath, Parameter, Part, Tool } from "./policy.ts";
import { elementType, type Typed } from "./term.ts";

const KEYS: RecordField = { name: "keys", type: { kind: "Text" }, optional: false };

export const formatPath = ({ argument, fields = [] }: ArgumentPath): string => [argument, ...fields].join(".");

export const extendPath = ({ argument, fields = [] }: ArgumentPath, name: string): ArgumentPath => ({
  argument,
  fields: [...fields, name],
});

/** What a path can name next, in a record or in the records of a list. */
export function listFields(type: ValueType): readonly RecordField[] {
  const record = elementType(type);
  if (record.kind !== "Record") return [];
  return mapValue(record) ? [...record.fields, KEYS] : record.fields;
}

export const findField = (type: ValueType, name: string): RecordField | undefined =>
  listFields(type).find((field) => field.name === name);

/** A step into a value of this type can lead to several values. */
export const fansOut = (type: ValueType): boolean => type.kind === "List" || mapValue(type) !== undefined;

/** The values of one field, in each record that has it. */
export function stepInto({ type, content }: Typed, name: string): Json[] {
  const isMap = mapValue(elementType(type)) !== undefined;
  return listElements(content).flatMap((record): Json[] => {
    if (isMap && isRecord(record)) return name === KEYS.name ? Object.keys(record) : Object.values(record);
    const value = getField(record, name);
    return value === undefined ? [] : [value];
  });
}

/** The values at a path in an argument that has its type. None, if it was left out. */
export function reach(argument: Typed | undefined, fields: readonly string[] = []): Typed[] {
  let reached = argument ? [argument] : [];
  for (const name of fields) {
    reached = reached.flatMap((outer) => {
      const type = findField(outer.type, name)?.type;
      return type ? stepInto(outer, name).map((content) => ({ type, content })) : [];
    });
  }
  return reached;
}

/** The plain values at a path of a call, one for each element of a list. `values` are the call's conformed arguments. */
export function itemsAt(tool: Tool, values: ReadonlyMap<string, Json>, { argument, fields }: ArgumentPath): Typed[] {
  const [type, content] = [tool.parameters.get(argument)?.type, values.get(argument)];
  return reach(type && content !== undefined ? { type, content } : undefined, fields).flatMap((value) =>
    listElements(value.content).map((element) => ({ type: elementType(value.type), content: element })),
  );
}

/** The type of each of the plain values at a path. */
export function itemTypeAt(tool: Tool | undefined, { argument, fields = [] }: ArgumentPath): ValueType | undefined {
  let type = tool?.parameters.get(argument)?.type;
  for (const name of fields) type &&= findField(type, name)?.type;
  return type && elementType(type);
}

/** A part's value, of the part's type. Undefined if the argument does not have the field. */
export function partValue(argument: Typed, { path, type }: Part): Json | undefined {
  const reached = reach(argument, path.fields).map(({ content }) => content);
  return type.kind === "List" && reached.length > 0 ? listElements(reached) : reached[0];
}

/**
 * The parts that an argument has, with their values. To pass nothing is a choice too, such as emptying a group,
 * so an argument with no part in it is checked as an empty list at each.
 */
export function listPartValues(argument: Typed, parts: readonly Part[]): (readonly [Part, Json])[] {
  const present = parts.flatMap((part) => {
    const value = partValue(argument, part);
    return value === undefined ? [] : [[part, value] as const];
  });
  return present.length > 0
    ? present
    : parts.map((part) => [{ ...part, type: { kind: "List", of: elementType(part.type) } }, []]);
}

/** Each argument, followed by its parts. */
export const listTargets = ({ parameters }: Tool): (Parameter | Part)[] =>
  [...parameters.values()].flatMap((parameter) => [parameter, ...(parameter.parts ?? [])]);

/** The part that a leaf names in `field`, or else the argument. */
export function findTarget(tool: Tool | undefined, argument: string | null | undefined, field?: string) {
  const parameter = tool?.parameters.get(argument ?? "");
  return field === undefined ? parameter : parameter?.parts?.find(({ name }) => name === field);
}

export const hasCritical = (tool: Tool): boolean => listTargets(tool).some(({ critical }) => critical);
