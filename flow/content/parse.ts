import yaml from "js-yaml";
import { isList, isRecord, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Format } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

function scalar(tag: string, resolve: (text: string) => boolean): yaml.Type {
  return new yaml.Type(`tag:yaml.org,2002:${tag}`, {
    kind: "scalar",
    resolve: (text: string | null) => text !== null && resolve(text),
    construct: (text: string) => (text === "~" ? null : JSON.parse(text.toLowerCase())),
  });
}

/** JSON's scalars only. A date, `007` or an id too long for a double stays the text that it is. */
const SCHEMA = yaml.FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar("null", (text) => text === "null" || text === "~"),
    scalar("bool", (text) => /^(?:[Tt]rue|[Ff]alse)$/.test(text)),
    scalar("float", (text) => JSON_NUMBER.test(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER),
  ],
});

/** Aliases may repeat parts of a document, up to this many times its own size. */
const ALIAS_GROWTH = 8;

/** The content that a source's format gives; undefined if it does not parse. */
export function parseContent(format: Format, raw: Json): Json | undefined {
  if (format === "text" || typeof raw !== "string") return raw;
  try {
    return format === "json" ? bounded(JSON.parse(raw), raw) : parseYaml(raw);
  } catch {
    return undefined;
  }
}

/** Throws a `Refusal` that says where the text is at fault. */
export function parseYaml(text: string): Json {
  try {
    return bounded(yaml.load(text, { schema: SCHEMA }) as Json | undefined, text);
  } catch (cause) {
    throw cause instanceof yaml.YAMLException ? new Refusal("invalid", `Not YAML: ${cause.message}`, { cause }) : cause;
  }
}

function bounded(content: Json | undefined, text: string): Json {
  if (content === undefined) throw new Refusal("invalid", "The text is empty.");
  if (sizeLeft(content, ALIAS_GROWTH * text.length, 0) >= 0) return content;
  throw new Refusal("limit", `It nests deeper than ${LIMITS.nesting}, or its aliases repeat too much.`);
}

export const nestsTooDeeply = (content: Json): boolean => sizeLeft(content, Infinity, 0) < 0;

/** Negative as soon as the content outgrows `budget` or nests too deeply, so a bomb is never walked to its end. */
function sizeLeft(content: Json, budget: number, depth: number): number {
  if (typeof content === "string") return budget - content.length - 1;
  if (typeof content === "number" && !Number.isFinite(content)) return -1;
  if (!isList(content) && !isRecord(content)) return budget - 1;
  if (depth === LIMITS.nesting) return -1;
  let left = budget - 1;
  if (isRecord(content)) for (const name in content) left -= name.length;
  for (const part of isList(content) ? content : Object.values(content)) {
    left = sizeLeft(part, left, depth + 1);
    if (left < 0) break;
  }
  return left;
}
