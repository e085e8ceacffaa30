import { isDeepStrictEqual } from "node:util";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { parseExact } from "../../flow/content/exact-json.ts";
import { getField, isList, isRecord, type Json } from "../../flow/json.ts";
import { toContent } from "../client/content.ts";

function parseText(text: string): Json | undefined {
  try {
    return parseExact(text) as Json;
  } catch {
    return undefined;
  }
}

const spells = (text: string, value: Json | undefined): boolean =>
  text === value || (value !== undefined && isDeepStrictEqual(parseText(text), value));

/** The official Python SDK sends a tool's list as one text for each element, and wraps it as `{ result }`. */
function findList(texts: readonly string[], structured: Json | undefined): Json | undefined {
  if (structured === undefined) {
    const records = texts.map(parseText);
    return texts.length > 1 ? (records.every(isRecord) ? records : texts) : undefined;
  }
  const list = unwrap(structured, "result");
  return isList(list) && list.length === texts.length && texts.every((text, at) => spells(text, list[at]))
    ? list
    : undefined;
}

const unwrap = (structured: Json, member: string): Json | undefined =>
  isRecord(structured) && Object.keys(structured).length === 1 ? getField(structured, member) : undefined;

/**
 * What the ledger keeps of a tool's result: the value that the tool returned, so that the policy's format and fields
 * apply to it. That is done only where it loses nothing that the model is shown.
 */
export function recordResult({ content = [], structuredContent }: CallToolResult): Json {
  const texts = content.flatMap((part) => (part.type === "text" ? [part.text] : []));
  if (texts.length < content.length) return toContent({ content, structuredContent });
  const structured = structuredContent as Json | undefined;
  const list = findList(texts, structured);
  if (list) return toContent(list);

  const [only] = texts;
  const isOnlyText =
    texts.length === 1 &&
    only !== undefined &&
    (structured === undefined ||
      [structured, unwrap(structured, "content"), unwrap(structured, "result")].some((value) => spells(only, value)));
  return toContent(isOnlyText ? only : { content, structuredContent });
}
