import { listElements } from "../content/fields.ts";
import { linksIn } from "../content/links.ts";
import { isList, isRecord, type Json } from "../json.ts";
import { countCharacters } from "../types/conform.ts";
import { normalEmail } from "../types/email.ts";
import { parseUrl } from "../types/url.ts";
import type { ValueType } from "../types/value-type.ts";
import type { Condition, ConditionTerm } from "./policy.ts";

type Step = ConditionTerm["steps"][number];

export interface Typed {
  readonly type: ValueType;
  readonly content: Json;
  /** The content holds a stand-in, so no test of it comes out either way. */
  readonly isUnread?: boolean;
}

export const elementType = (type: ValueType): ValueType => (type.kind === "List" ? elementType(type.of) : type);

/** Every argument and column that a condition looks at. */
export function listTerms(condition: Condition): ConditionTerm[] {
  if (condition.kind === "some") return listTerms(condition.has);
  if ("of" in condition) return [condition.of].flat().flatMap(listTerms);
  return condition.kind === "relate" ? [condition.subject, condition.other] : [condition.subject];
}

/** The arguments and fields that a condition looks at, each once. */
export const listArgumentPaths = (condition: Condition): string[] => [
  ...new Set(
    listTerms(condition).flatMap(({ column, argument, fields = [] }) =>
      column ? [] : [argument, ...fields].join("."),
    ),
  ),
];

/** Each test and relation, those inside a relation too. */
export function listTests(condition: Condition): Condition[] {
  if (condition.kind === "some") return [condition, ...listTests(condition.has)];
  return "of" in condition ? [condition.of].flat().flatMap(listTests) : [condition];
}

/** The type that a step makes of a type; undefined if the step does not apply to it. */
export function typeAfter(step: Step, type: ValueType): ValueType | undefined {
  const { kind } = elementType(type);
  switch (step) {
    case "links":
      return ["Text", "Json", "Record"].includes(kind) ? { kind: "List", of: { kind: "URL" } } : undefined;
    case "domain":
      return kind === "Email" || kind === "URL" ? { kind: "List", of: { kind: "Text" } } : undefined;
    case "length":
      return type.kind === "List" || type.kind === "Text" ? { kind: "Int" } : undefined;
  }
}

/** What a step sees in a value; undefined if any part of it cannot be read that way. */
export function applyStep(step: Step, value: Typed): Typed | undefined {
  const type = typeAfter(step, value.type);
  const content = type && contentAfter(step, value);
  return type && content !== undefined ? { type, content } : undefined;
}

function contentAfter(step: Step, { type, content }: Typed): Json | undefined {
  switch (step) {
    case "links":
      return textsIn(content).flatMap(linksIn);
    case "domain": {
      const domains = listElements(content).map((element) => domainOf(elementType(type), element));
      return domains.every((domain) => domain !== undefined) ? domains : undefined;
    }
    case "length":
      if (isList(content)) return content.length;
      return typeof content === "string" ? countCharacters(content) : undefined;
  }
}

function textsIn(content: Json): string[] {
  if (isList(content)) return content.flatMap(textsIn);
  if (isRecord(content)) return textsIn(Object.entries(content));
  return typeof content === "string" ? [content] : [];
}

function domainOf(type: ValueType, content: Json): string | undefined {
  if (typeof content !== "string") return undefined;
  if (type.kind === "Email") return normalEmail(content)?.split("@")[1];
  return parseUrl(content.trim())?.hostname.replace(/\.$/, "");
}
