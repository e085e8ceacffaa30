import canonicalize from "canonicalize";
import type { FeedLoad } from "../events/change.ts";
import type { Condition, FeedRights, OriginName, Policy, Rule, Source } from "../policy/policy.ts";
import { listTerms, listTests } from "../policy/term.ts";
import { counted, formatCount, listed } from "../wording.ts";
import type { FeedTerms } from "./compare-rows.ts";

/** Some part of a policy names this list or other source. */
export const names = (part: unknown, list: string): boolean =>
  canonicalize(part)?.includes(`"source":${JSON.stringify(list)}`) === true;

function negates(condition: Condition | undefined, list: string): boolean {
  if (condition?.kind === "not") return names(condition, list);
  if (condition?.kind === "some") return negates(condition.has, list);
  return (condition?.kind === "and" || condition?.kind === "or") && condition.of.some((part) => negates(part, list));
}

/** A rule keeps its rows out, or wants signatures for them, so removing one can let a call through. */
export const isBlocklist = ({ rules }: Policy, list: string): boolean =>
  [...rules.values()].some((rule) =>
    rule.kind === "allow" ? negates(rule.condition, list) : "condition" in rule && names(rule.condition, list),
  );

/** What a feed may do to a list with no signature. Unless the policy says more, only what lets nothing new through. */
export const findFeedRights = (policy: Policy, list: string): FeedRights =>
  policy.feeds.get(list) ?? { add: false, remove: !isBlocklist(policy, list), change: [] };

export const isWithinRights = (rights: FeedRights, { adds, removes, changes, columns }: FeedLoad): boolean =>
  (rights.add || adds === 0) &&
  (rights.remove || removes === 0) &&
  (changes === 0 || columns.length > 0) &&
  columns.every((column) => rights.change.includes(column));

export const mayDoMore = (now: FeedRights, was: FeedRights): boolean =>
  (now.add && !was.add) || (now.remove && !was.remove) || now.change.some((column) => !was.change.includes(column));

/** What a rule matches values against. What a signer is only shown is not among it. */
function listMatched(rule: Rule): readonly OriginName[] {
  const tests = "condition" in rule && rule.condition ? listTests(rule.condition) : [];
  return [
    ...("as" in rule && "oneOf" in rule.as ? rule.as.oneOf : []),
    ...(rule.kind === "allow" && rule.from !== "any" ? rule.from : []),
    ...tests.flatMap((test): readonly OriginName[] => {
      if (test.kind !== "some") return test.kind === "one-of" ? test.sets : [];
      return listTerms(test).flatMap(({ column, argument }) =>
        column ? { source: test.set.source, field: argument } : [],
      );
    }),
  ];
}

export function findFeedTerms(policy: Policy, { name, fields }: Source): FeedTerms {
  const columns = [...fields.keys()];
  const sets = [...policy.rules.values()].flatMap(listMatched).filter(({ source }) => source === name);
  const matched = columns.filter((column) => sets.some(({ field = column }) => field === column));
  return { rights: findFeedRights(policy, name), columns, matched: matched.length > 0 ? matched : columns };
}

export function describeFeedRights({ add, remove, change }: FeedRights): string {
  const may = [add && "add rows", remove && "remove rows", change.length > 0 && `change ${listed(change)}`];
  const deeds = may.filter((deed) => deed !== false);
  if (deeds.length === 0) return "Every change by a feed needs signatures.";
  return `A feed may ${listed(deeds)} without a signature.${add && remove ? "" : " Its other changes need signatures."}`;
}

export const describeLoad = ({ list, adds, changes, removes }: FeedLoad): string =>
  `the list ${list}: ${counted(adds, "row")} added, ${formatCount(changes)} changed and ${formatCount(removes)} removed`;
