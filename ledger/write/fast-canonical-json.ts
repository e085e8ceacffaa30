import { canonicalJson } from "../format/canonical-json.ts";

/** Deeper than any request may nest. Past it the library takes over, which also finds cycles. */
const MAX_DEPTH = 100;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what JSON escapes
const NEEDS_CARE = /["\\\x00-\x1f\ud800-\udfff]/;

/** The same few keys come again and again, so each is quoted once. */
const labels = new Map<string, string>();
const MAX_LABELS = 4096;
const MAX_LABEL_LENGTH = 32;

/** Gives exactly what `canonicalJson` gives, several times as fast, and leaves every unusual value to it. */
export function fastCanonicalJson(value: unknown, depth = 0): string {
  if (typeof value === "string") return quote(value);
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return String(value);
  if (typeof value !== "object" || depth > MAX_DEPTH || "toJSON" in value) return canonicalJson(value);
  return Array.isArray(value) ? list(value, depth + 1) : record(value as Record<string, unknown>, depth + 1);
}

export function quote(text: string): string {
  if (!NEEDS_CARE.test(text)) return `"${text}"`;
  return text.isWellFormed() ? JSON.stringify(text) : canonicalJson(text);
}

function list(items: readonly unknown[], depth: number): string {
  let text = "[";
  for (let at = 0; at < items.length; at += 1) {
    text += (at === 0 ? "" : ",") + fastCanonicalJson(items[at] ?? null, depth);
  }
  return `${text}]`;
}

function record(members: Record<string, unknown>, depth: number): string {
  let text = "";
  for (const key of sorted(Object.keys(members))) {
    const member = members[key];
    if (member === undefined) continue;
    text += (text === "" ? "{" : ",") + labelOf(key) + fastCanonicalJson(member, depth);
  }
  return text === "" ? "{}" : `${text}}`;
}

function labelOf(key: string): string {
  let label = labels.get(key);
  if (label === undefined) {
    label = [quote(key), ":"].join("");
    if (labels.size === MAX_LABELS) labels.clear();
    if (key.length <= MAX_LABEL_LENGTH) labels.set(key, label);
  }
  return label;
}

/** For a handful of keys an insertion sort is done before the built-in one has started. */
function sorted(keys: string[]): string[] {
  if (keys.length > 16) return keys.sort();
  for (let next = 1; next < keys.length; next += 1) {
    const key = keys[next] as string;
    let at = next;
    for (; at > 0 && (keys[at - 1] as string) > key; at -= 1) keys[at] = keys[at - 1] as string;
    keys[at] = key;
  }
  return keys;
}
