import { getField, isList, isRecord, type Json } from "../json.ts";
import { formatAmount, parseAmount } from "./amount.ts";
import { normalDate } from "./date.ts";
import { normalEmail } from "./email.ts";
import { normalIban } from "./iban.ts";
import { normalSlug } from "./slug.ts";
import { normalUrl } from "./url.ts";
import type { RecordField, ValueType } from "./value-type.ts";
import { isWideInteger } from "./wide.ts";

const NORMAL_FORM = { IBAN: normalIban, Date: normalDate, Email: normalEmail, URL: normalUrl, Slug: normalSlug };

/** In code points, so that an emoji or a rare ideograph counts once. */
export function countCharacters(text: string): number {
  let length = 0;
  for (const _ of text) length++;
  return length;
}

/** The exact form to run a tool with, in the caller's JSON shape; undefined if the content is not of the type. */
export function conform(type: ValueType, content: Json): Json | undefined {
  switch (type.kind) {
    case "Json":
      return content;
    case "Bool":
      return typeof content === "boolean" ? content : undefined;
    case "Number":
      return Number.isFinite(content) || (type.wide && isWideInteger(content)) ? content : undefined;
    case "Int":
      // It lies beyond any bound that a policy can state.
      if (type.wide && isWideInteger(content))
        return (content.startsWith("-") ? type.min : type.max) === undefined ? content : undefined;
      if (typeof content !== "number" || !Number.isSafeInteger(content)) return undefined;
      return content >= (type.min ?? content) && content <= (type.max ?? content) ? content : undefined;
    case "Text":
      if (typeof content !== "string") return undefined;
      return type.maxLength === undefined || countCharacters(content) <= type.maxLength ? content : undefined;
    case "Enum":
      return typeof content === "string" && type.values.includes(content) ? content : undefined;
    case "IBAN":
    case "Date":
    case "Email":
    case "URL":
    case "Slug":
      return typeof content === "string" ? NORMAL_FORM[type.kind](content) : undefined;
    case "Amount": {
      const amount = parseAmount(content);
      return amount && typeof content === "string" ? formatAmount(amount) : amount;
    }
    case "List": {
      if (!isList(content) || content.length > (type.maxLength ?? Infinity)) return undefined;
      const elements = content.map((element) => conform(type.of, element));
      return elements.every((element) => element !== undefined) ? elements : undefined;
    }
    case "Record":
      return conformRecord(type.fields, content);
  }
}

function conformRecord(fields: readonly RecordField[], content: Json): Json | undefined {
  if (!isRecord(content)) return undefined;
  const [first] = fields;
  if (first?.anyKey) {
    const pairs = Object.entries(content).map(([key, value]) => [key, conform(first.type, value)] as const);
    return pairs.every(([, value]) => value !== undefined) ? (Object.fromEntries(pairs) as Json) : undefined;
  }
  const entries: [string, Json][] = [];
  let declared = 0;
  for (const { name, type, optional } of fields) {
    const given = getField(content, name);
    if (given !== undefined) declared++;
    // Models write null for what they leave out.
    if (optional && (given === undefined || given === null)) continue;
    const value = given === undefined ? undefined : conform(type, given);
    if (value === undefined) return undefined;
    entries.push([name, value]);
  }
  return declared === Object.keys(content).length ? Object.fromEntries(entries) : undefined;
}
