import { hash } from "node:crypto";
import { Literal } from "../../flow/content/exact-json.ts";
import { isList, isRecord, type Json } from "../../flow/json.ts";

/**
 * The same for a record in any layout and key order. Ledgers know imported runs by it, so it must never change.
 * It is not RFC 8785, which refuses the half of an emoji that a cut-off reply can end in.
 */
export const computeFingerprint = (record: Json): string => hash("sha256", JSON.stringify(inKeyOrder(record)));

function inKeyOrder(content: Json | undefined): unknown {
  // Fingerprints that are stored were made of the rounded number.
  if (content instanceof Literal) return Number(content.text);
  if (isList(content)) return [content.map(inKeyOrder)];
  if (!isRecord(content)) return content;
  const names = Object.keys(content).sort();
  return [names, names.map((name) => inKeyOrder(content[name]))];
}
