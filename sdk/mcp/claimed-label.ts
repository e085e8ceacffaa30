import { getField, isList, type Json } from "../../flow/json.ts";
import { type Confidentiality, join, type Label, makeLabel, NEUTRAL } from "../../flow/label.ts";

/** Ours, and those of FIDES. */
const LEVELS = new Map<Json | undefined, Confidentiality>([
  [undefined, "public"],
  ["public", "public"],
  ["internal", "internal"],
  ["confidential", "confidential"],
  ["private", "confidential"],
]);

function claimOf(part: Json | undefined): Label {
  const claim = getField(getField(part, "_meta"), "ifc");
  const integrity = getField(claim, "integrity") ?? "trusted";
  const level = LEVELS.get(getField(claim, "confidentiality")) ?? "secret";
  return makeLabel(integrity === "trusted" ? "trusted" : "untrusted", level);
}

/** Where a result keeps parts that can have a `_meta` of their own. */
const PARTS = ["content", "contents", "messages", "resource"];

function claimsIn(part: Json | undefined): Label[] {
  if (part === undefined) return [];
  return isList(part)
    ? part.flatMap(claimsIn)
    : [claimOf(part), ...PARTS.flatMap((name) => claimsIn(getField(part, name)))];
}

/** A server's `_meta.ifc`, which the gate only ever joins to the policy's label. An unknown word is the strictest. */
export function claimedLabel(result: Json): Label | undefined {
  const label = claimsIn(result).reduce(join, NEUTRAL);
  return label === NEUTRAL ? undefined : label;
}
