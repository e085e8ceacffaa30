import { isList, isRecord, type Json } from "../json.ts";
import { isUntrusted } from "../label.ts";
import type { Call } from "../run/state.ts";
import { mentions } from "../types/match.ts";
import type { RunContent } from "./content.ts";

/** Past this many, the search would be slow, and the result is taken to echo. */
const SCALARS_SEARCHED = 256;

function scalarsOf(content: Json): string[] {
  if (isList(content)) return content.flatMap(scalarsOf);
  if (isRecord(content)) return Object.entries(content).flatMap(([key, value]) => [key, ...scalarsOf(value)]);
  return typeof content === "string" || typeof content === "number" ? [String(content).trim()] : [];
}

/** Whether a lookup's result, or a part of it, repeats one of the call's untrusted arguments. */
export function echoes(call: Call, result: Json, content: RunContent): boolean {
  return call.decided.body.arguments.some((argument, position) => {
    if (!isUntrusted(call.inputs[position]?.label ?? call.label)) return false;
    const sent = content.find(argument.content);
    if (sent === undefined) return true;
    const scalars = scalarsOf(sent).filter((scalar) => scalar !== "");
    return scalars.length > SCALARS_SEARCHED || scalars.some((scalar) => mentions({ kind: "Text" }, scalar, result));
  });
}
