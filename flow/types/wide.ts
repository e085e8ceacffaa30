import type { Json } from "../json.ts";
import type { Tool } from "../policy/policy.ts";
import type { Rules } from "../rules.ts";
import type { ValueType } from "./value-type.ts";

const DIGITS = /^-?[1-9]\d{15,77}$/;

/** An integer past 2^53, of up to 256 bits. Content holds it as its digits, since RFC 8785 would round it. */
export const isWideInteger = (content: Json): content is string =>
  typeof content === "string" && DIGITS.test(content) && !Number.isSafeInteger(Number(content));

const widened = new WeakMap<ValueType, ValueType>();

function widen(type: ValueType): ValueType {
  if (type.kind === "Int" || type.kind === "Number") return { ...type, wide: true };
  if (type.kind === "List") return { ...type, of: widen(type.of) };
  if (type.kind !== "Record") return type;
  return { ...type, fields: type.fields.map((field) => ({ ...field, type: widen(field.type) })) };
}

/** A declared type, as these rules read it. */
export function typeUnder({ wideIntegers }: Pick<Rules, "wideIntegers">, type: ValueType): ValueType {
  if (!wideIntegers) return type;
  const wide = widened.get(type) ?? widen(type);
  widened.set(type, wide);
  return wide;
}

const widenedTools = new WeakMap<Tool, Tool>();

/** A declared tool, with its parameters' types as these rules read them. */
export function toolUnder(rules: Rules, tool: Tool): Tool {
  if (!rules.wideIntegers) return tool;
  const wide = widenedTools.get(tool) ?? {
    ...tool,
    parameters: new Map(
      [...tool.parameters].map(([name, one]) => [name, { ...one, type: typeUnder(rules, one.type) }]),
    ),
  };
  widenedTools.set(tool, wide);
  return wide;
}

export const isWide = (type: ValueType): boolean => "wide" in type;
