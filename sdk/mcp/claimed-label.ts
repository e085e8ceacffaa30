import { fieldOf, isList, type Json } from "../../flow/json.ts";
import { type Confidentiality, join, type Label, labelOf, NEUTRAL } from "../../flow/label.ts";

/** Ours, and those of FIDES. */
const LEVELS = new Map<Json | undefined, Confidentiality>([
  [undefined, "public"],
  ["public", "public"],
  ["internal", "internal"],
  ["confidential", "confidential"],
  ["private", "confidential"],
]);

function claimOf(part: Json | undefined): Label {
  const claim = fieldOf(fieldOf(part, "_meta"), "ifc");
  const integrity = fieldOf(claim, "integrity") ?? "trusted";
  const level = LEVELS.get(fieldOf(claim, "confidentiality")) ?? "secret";
  return labelOf(integrity === "trusted" ? "trusted" : "untrusted", level);
}

/** Where a result keeps parts that can have a `_meta` of their own. */
const PARTS = ["content", "contents", "messages", "resource"];

function claimsIn(part: Json | undefined): Label[] {
  if (part === undefined) return [];
  return isList(part)
    ? part.flatMap(claimsIn)
    : [claimOf(part), ...PARTS.flatMap((name) => claimsIn(fieldOf(part, name)))];
}

/** A server's `_meta.ifc`, which the gate only ever joins to the policy's label. An unknown word is the strictest. */
export function claimedLabel(result: Json): Label | undefined {
  const label = claimsIn(result).reduce(join, NEUTRAL);
  return label === NEUTRAL ? undefined : label;
}
