import { utf8ToBytes } from "@noble/hashes/utils.js";
import { isList, isRecord, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { type Form, needsOwnValues } from "./forms.ts";
import { makeStandIn } from "./stand-in.ts";
import { transcribe, transcribeArguments } from "./transcribe.ts";

/** Of content that is too large, texts this long go first, so that what stands around a picture stays readable. */
const LONG_TEXT = 64 * 1024;
const MOST_CHARACTERS_OF_FORMS = 2 ** 20;

const jsonBytes = (content: Json): number => utf8ToBytes(JSON.stringify(content)).length;

function withoutLongTexts(content: Json): Json {
  if (typeof content === "string") return content.length > LONG_TEXT ? makeStandIn(content) : content;
  if (isList(content)) return content.map(withoutLongTexts);
  if (!isRecord(content)) return content;
  return Object.fromEntries(Object.entries(content).map(([name, part]) => [name, withoutLongTexts(part)]));
}

function shrink(content: Json, room: number): Json {
  const shorter = withoutLongTexts(content);
  return jsonBytes(shorter) <= room ? shorter : makeStandIn(content);
}

/** Any value as content that the gate takes: JSON, with a stand-in for what is too large or cannot be read. */
export function toContent(value: unknown, room: number = LIMITS.valueBytes): Json {
  const content = transcribe(value);
  return jsonBytes(content) <= room ? content : shrink(content, room);
}

/** The largest arguments give way first, until all together fit. */
function fitArguments(content: Json): Json {
  let excess = jsonBytes(content) - LIMITS.valueBytes;
  if (excess <= 0) return content;
  if (!isRecord(content)) return makeStandIn(content);
  const fitted = new Map(Object.entries(content));
  const bySize = [...fitted]
    .map(([name, part]) => ({ name, part, size: jsonBytes(part) }))
    .sort((a, b) => b.size - a.size);
  for (const { name, part, size } of bySize) {
    if (excess <= 0) break;
    const smaller = shrink(part, size - excess);
    excess -= size - jsonBytes(smaller);
    fitted.set(name, smaller);
  }
  return Object.fromEntries(fitted);
}

export interface Transcribed {
  readonly content: Json;
  readonly forms: Form[];
}

/** A call's arguments as content for the gate to judge, and the forms by which they can be made again from it. */
export const toArguments = (value: unknown): Transcribed => fitTranscribed(transcribeArguments(value));

export function fitTranscribed({ content: whole, forms: all }: Transcribed): Transcribed {
  const content = fitArguments(whole);
  const forms = all.filter(({ as }) => as !== "own");
  const areTooMany = JSON.stringify(forms).length > MOST_CHARACTERS_OF_FORMS;
  if (content === whole && !areTooMany && !needsOwnValues(all)) return { content, forms };
  return { content, forms: [...(areTooMany ? [] : forms), { path: [], as: "own" }] };
}
