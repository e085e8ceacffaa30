import canonicalize from "canonicalize";
import { join } from "../label.ts";
import { listTargets } from "../policy/paths.ts";
import type {
  AllowRule,
  ApproveRule,
  Condition,
  Control,
  DenyRule,
  Rule,
  Source,
  Tool,
  Window,
} from "../policy/policy.ts";
import { compareValues } from "../types/compare.ts";

export const isSame = (a: unknown, b: unknown): boolean => canonicalize(a) === canonicalize(b);

/** Wherever it stands in the text, and however it is spaced. */
export const isSameRule = (a: Rule, b: Rule): boolean =>
  isSame({ ...a, line: 0, text: "" }, { ...b, line: 0, text: "" });

const isSubset = (some: readonly unknown[], all: readonly unknown[]) =>
  some.every((one) => all.some((other) => isSame(one, other)));

/** True only where it is certain: a doubt counts as widening. */
export function implies(after: Condition | undefined, before: Condition | undefined): boolean {
  if (!before || isSame(after, before)) return true;
  if (!after) return false;
  if (before.kind === "and") return before.of.every((part) => implies(after, part));
  if (after.kind === "and") return after.of.some((part) => implies(part, before));
  if (!("subject" in after && "subject" in before && isSame(after.subject, before.subject))) return false;
  if (after.kind === "in" && before.kind === "in") return isSubset(after.literals, before.literals);
  if (after.kind === "one-of" && before.kind === "one-of") return isSubset(after.sets, before.sets);
  if (after.kind !== "compare" || before.kind !== "compare" || after.operator !== before.operator) return false;
  const moved = compareValues(after.literal, before.literal) ?? Number.NaN;
  return (after.operator.startsWith("<") && moved <= 0) || (after.operator.startsWith(">") && moved >= 0);
}

export function allowsNoMore(after: AllowRule, before: AllowRule): boolean {
  const fewerOrigins = before.from === "any" || (after.from !== "any" && isSubset(after.from, before.from));
  return fewerOrigins && after.unchanged === before.unchanged && implies(after.condition, before.condition);
}

export function asksNoLess(after: ApproveRule, before: ApproveRule): boolean {
  const keepsTerms = after.group === before.group && after.quorum >= before.quorum && after.withinMs <= before.withinMs;
  return (
    keepsTerms &&
    implies(before.condition, after.condition) &&
    (after.passkeyOnly || !before.passkeyOnly) &&
    isSubset(before.confirmations, after.confirmations)
  );
}

export const deniesNoLess = (after: DenyRule, before: DenyRule): boolean =>
  isSame(after.from, before.from) && implies(before.condition, after.condition);

/** Calls are counted apart per run and over time, so a switch between the two forgets them. */
const lastsAsLong = (after: Window | undefined, before: Window | undefined): boolean =>
  (!after && before?.per !== "run") ||
  isSame(after, before) ||
  (after?.per === "time" && before?.per === "time" && after.ms >= before.ms);

/** Every call that `before` stops, `after` stops too. */
export function holdsNoLess(after: Control, before: Control): boolean {
  if (after.kind === "readers" && before.kind === "readers") return isSubset(before.recipients, after.recipients);
  if (after.kind === "require" && before.kind === "require")
    return after.earlier === before.earlier && isSubset(before.equal, after.equal);
  if (after.kind === "once" && before.kind === "once") {
    return isSame([after.tools, after.by], [before.tools, before.by]) && lastsAsLong(after.window, before.window);
  }
  if (after.kind !== "limit" || before.kind !== "limit") return false;
  const isNoHigher = (compareValues(after.most, before.most) ?? 1) <= 0;
  return (
    isSame([after.counts, after.by], [before.counts, before.by]) &&
    isNoHigher &&
    lastsAsLong(after.window, before.window)
  );
}

export function trustsNoMore(after: Source, before: Source): boolean {
  if (after.kind !== before.kind || after.format !== before.format) return false;
  if (before.pinned && !(after.pinned && isSubset(after.pinned, before.pinned))) return false;
  const readersOf = ({ readers }: Source) => readers?.map(({ path }) => path) ?? [];
  if (before.readers && !(after.readers && isSubset(readersOf(after), readersOf(before)))) return false;
  const paths = new Set(["", ...after.fields.keys(), ...before.fields.keys()]);
  return [...paths].every((path) => {
    const [now, was] = [after.fields.get(path), before.fields.get(path)];
    const label = (now ?? after).label;
    const keepsField =
      !now ||
      (was !== undefined && isSame([now.type, now.anyKey], [was.type, was.anyKey]) && (was.writable || !now.writable));
    return keepsField && join(label, (was ?? before).label) === label;
  });
}

/** The rules on each argument and each part of one, and on the decider under the name `call`. */
export const listToolRules = (tool: Tool) => [
  ...listTargets(tool).map(({ name, rules }) => ({ name, rules })),
  ...(tool.call ? [{ name: "call", rules: tool.call }] : []),
];
