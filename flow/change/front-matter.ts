import { parseContent } from "../content/parse.ts";
import { isList, isRecord, type Json } from "../json.ts";

/** What an agent's definition or a skill says of what it may do. */
export interface Capabilities {
  /** In lower case, each with its arguments if it has any: `bash(git:*)`. Undefined if none are named. */
  readonly tools: readonly string[] | undefined;
  readonly rights: readonly string[];
  /** Every other key that is not plainly descriptive. Nobody can tell what a host grants by it. */
  readonly settings: Readonly<Record<string, Json>>;
}

const DESCRIPTIVE = new Set(["description", "model"]);
const FENCED = /^\uFEFF?---[ \t]*\r?\n(?:([\s\S]*?)\r?\n)?---[ \t]*(?:\r?\n|$)/;

function namesIn(value: Json): string[] | undefined {
  const items = isList(value) ? value : [value];
  if (!items.every((item) => typeof item === "string")) return undefined;
  const plain = items
    .join(",")
    .normalize("NFKC")
    .replaceAll(/\p{DI}/gu, "")
    .toLowerCase();
  return plain.match(/[^\s,;(]+(\([^)]*\)?)?/g) ?? [];
}

/** Undefined where hosts could read the front matter in different ways. */
export function capabilitiesIn(text: string): Capabilities | undefined {
  const fenced = FENCED.exec(text);
  if (!fenced && /^\s*(---|\+\+\+)/.test(text)) return undefined;
  const matter = fenced?.[1]?.trim() ? parseContent("yaml", fenced[1]) : {};
  if (!isRecord(matter)) return undefined;
  const { tools: named, rights: granted = [], ...rest } = matter;
  const [tools, rights] = [named === undefined ? undefined : namesIn(named), namesIn(granted)];
  if (!rights || (named !== undefined && !tools)) return undefined;
  return { tools, rights, settings: Object.fromEntries(Object.entries(rest).filter(([key]) => !DESCRIPTIVE.has(key))) };
}
