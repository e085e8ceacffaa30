import { listElements } from "../content/fields.ts";
import type { TypedFact } from "../events/value.ts";
import { isList, type Json } from "../json.ts";
import type { TypedRule } from "../policy/policy.ts";
import { elementType } from "../policy/term.ts";
import { bitsFor, capacityInBits } from "../types/capacity.ts";
import { conform } from "../types/conform.ts";
import { matchKey } from "../types/match.ts";
import type { ValueType } from "../types/value-type.ts";
import type { Match } from "./match-index.ts";
import { type Evidence, trustedSet } from "./trusted-set.ts";
import { isUnread } from "./unread.ts";

/** Keeps a leaf small when a long list matches in many places. */
const MATCHES_NAMED = 4;

/** The elements that a typed rule applies to, one by one. */
export const elementsAs = (type: ValueType, content: Json): Json[] =>
  type.kind === "List" && isList(content) ? listElements(content) : [content];

/** Where a set has one member, a list of it still says how long it is, so each element costs a bit at least. */
const costPerElement = (bits: number, type: ValueType): number => (type.kind === "List" ? Math.max(bits, 1) : bits);

function typedFact(
  evidence: Evidence,
  { kind, line, as }: TypedRule,
  type: ValueType,
  content: Json,
): TypedFact | undefined {
  const elements = elementsAs(type, content);
  const passed = (bits: number) => ({ rule: line, elements: elements.length, bits: costPerElement(bits, type) });
  if ("type" in as) {
    const bits = capacityInBits(as.type);
    const conforms = elements.every((element) => conform(as.type, element) !== undefined);
    return conforms && bits !== undefined ? passed(bits) : undefined;
  }

  const itemType = elementType(type);
  const set = trustedSet(evidence, as.oneOf, itemType, as.after);
  const matches = new Map<string, Match>();
  let rows = 0;
  for (const element of elements) {
    // A text runs as it was written, so spaces around it would be bits that no capacity counts.
    if (itemType.kind === "Text" && typeof element === "string" && element !== element.trim()) return undefined;
    const key = matchKey(itemType, element);
    const match = key === undefined ? undefined : set.find(key);
    if (key === undefined || !match) return undefined;
    if (set.isApproved(key)) rows++;
    matches.set(`${match.source}/${match.field}/${match.value}`, match);
  }
  // Matches in fields that outsiders can write to come first, so that the cut never hides them.
  const named = [...matches.values()].sort((a, b) => Number(b.writable ?? false) - Number(a.writable ?? false));
  // A release lets secrets out in the choice, whoever approved the rows, so it stays within the small budget.
  const hasRows = evidence.scope.rules.listBudgets && kind === "endorse" && set.approved > 0;
  const fromLists = hasRows ? { elements: rows, otherBits: bitsFor(set.size - set.approved) } : undefined;
  return { matches: named.slice(0, MATCHES_NAMED), fromLists, ...passed(bitsFor(set.size)) };
}

/** The typed rules that the content passes, each with its capacity. */
export function typedFacts(
  evidence: Evidence,
  rules: readonly TypedRule[],
  type: ValueType,
  content: Json,
): TypedFact[] {
  if (rules.length === 0 || isUnread(evidence.scope, content)) return [];
  return rules.flatMap((rule) => typedFact(evidence, rule, type, content) ?? []);
}
