import canonicalize from "canonicalize";
import { isUntrusted, isWithin } from "../label.ts";
import { allowsMoreBits } from "../policy/budgets.ts";
import { closesWhenTainted } from "../policy/cautions.ts";
import type { Parameter, Policy, Rules, Tool } from "../policy/policy.ts";
import { type Rules as GateRules, newestRules } from "../rules.ts";
import { isUnder } from "../run/provenance.ts";
import { describeType } from "../types/describe.ts";
import { findFeedRights, mayDoMore } from "./feed-rights.ts";
import {
  allowsNoMore,
  asksNoLess,
  deniesNoLess,
  holdsNoLess,
  implies,
  isSame,
  isSameRule,
  listToolRules,
  trustsNoMore,
} from "./meaning.ts";

/** One way in which a change could let through what was blocked. Its words hold only names from the policy. */
export interface Widening {
  readonly what: string;
  /** The tool that it concerns. Without one, it could concern any. */
  readonly tool?: string | undefined;
  readonly kind?: "new-tool" | "approvers";
}

const lacking = <Item>(items: readonly Item[], others: readonly Item[], covers: (item: Item, other: Item) => boolean) =>
  items.filter((item) => !others.some((other) => covers(item, other)));

function ofRules(target: string, before: Rules, after: Rules, mayBeEndorsed: boolean): Widening[] {
  const added = [
    ...lacking(after.allow, before.allow, allowsNoMore),
    ...lacking([...after.endorse, ...after.release], [...before.endorse, ...before.release], isSameRule),
  ];
  // An endorsed value needs no allow rule, only its condition, so taking that rule away lifts a limit.
  const conditional = mayBeEndorsed ? before.allow.filter(({ condition }) => condition) : [];
  const removed = [
    ...lacking(before.deny, after.deny, (was, now) => deniesNoLess(now, was)),
    ...lacking(conditional, after.allow, (was, now) => isSame(was.from, now.from) && allowsNoMore(now, was)),
  ];
  // Taking an approve rule away also counts: it is what sets the quorum for later changes.
  const isLoosened =
    lacking(after.approve, before.approve, (now, was) => implies(now.condition, was.condition)).length > 0 ||
    lacking(before.approve, after.approve, (was, now) => asksNoLess(now, was)).length > 0;
  return [
    ...added.map(({ text }) => ({ what: `adds the rule "${text}"` })),
    ...removed.map(({ text }) => ({ what: `removes the rule "${text}"` })),
    ...(isLoosened ? [{ what: `loosens who may approve ${target}`, kind: "approvers" as const }] : []),
  ];
}

function ofDeclaration(before: Tool, after: Tool): string[] {
  const { name } = after;
  const changes: [boolean, string][] = [
    [!isWithin(after.clearance, before.clearance), `raises the clearance of ${name}`],
    [before.kind !== undefined && after.kind !== before.kind, `changes the kind of ${name}`],
    [before.call !== undefined && after.call === undefined, `stops guarding the choice to call ${name}`],
  ];
  for (const argument of new Set([...before.parameters.keys(), ...after.parameters.keys()])) {
    const [was, now] = [before.parameters.get(argument), after.parameters.get(argument)];
    const target = `${name}.${argument}`;
    changes.push(
      [!was, `adds the argument ${target}`],
      [was?.optional === false && now?.optional !== false, `lets ${target} be left out`],
      [was?.critical === true && now?.critical === false, `makes ${target} no longer critical`],
      [!!was && !!now && describeType(was.type) !== describeType(now.type), `changes the type of ${target}`],
    );
  }
  return changes.flatMap(([holds, what]) => (holds ? [what] : []));
}

/** Each field that either policy checks by itself, against whatever checks it in the other. */
function ofParts(tool: string, before: Parameter, after: Parameter, hasBranchEndorsements: boolean): Widening[] {
  const around = (parameter: Parameter, name: string) =>
    parameter.parts?.find((part) => isUnder(name, part.name)) ?? parameter;
  const names = new Set([...(before.parts ?? []), ...(after.parts ?? [])].map(({ name }) => name));
  return [...names].flatMap((name) => {
    // A record that the other policy opens further is compared by its fields.
    if ([...names].some((inner) => inner !== name && isUnder(inner, name))) return [];
    const [was, now, target] = [around(before, name), around(after, name), `${tool}.${name}`];
    return [
      ...(was.critical && !now.critical ? [{ what: `makes ${target} no longer critical` }] : []),
      ...ofRules(target, was.rules, now.rules, hasBranchEndorsements || now.rules.endorse.length > 0),
    ];
  });
}

function ofFieldsAndControls(before: Tool, after: Tool, hasBranchEndorsements: boolean): Widening[] {
  const parts = [...before.parameters.values()].flatMap((was): Widening[] => {
    const now = after.parameters.get(was.name);
    if (now) return ofParts(after.name, was, now, hasBranchEndorsements);
    const isSigned = was.parts?.some(({ rules }) => rules.approve.length > 0);
    return isSigned ? [{ what: `drops the approvers of ${after.name}.${was.name}`, kind: "approvers" }] : [];
  });
  const lifted = lacking(before.controls, after.controls, (was, now) => holdsNoLess(now, was));
  // Whoever may approve the decider may sign past each control, so a first rule on it is more than a new guard.
  const opensControls = !before.call && before.controls.length > 0 && !!after.call?.approve.length;
  return [
    ...parts,
    ...(opensControls
      ? [{ what: `lets people sign past the controls of ${after.name}`, kind: "approvers" as const }]
      : []),
    ...lifted.map(({ kind, text }) => ({
      what:
        kind === "readers"
          ? `stops holding a recipient of ${after.name} to the readers`
          : `removes or loosens the rule "${text}"`,
    })),
  ];
}

/** The rules on each argument as a whole, and on the decider. */
const listWholeRules = (tool: Tool) =>
  listToolRules(tool).filter(({ name, rules }) => rules === tool.call || tool.parameters.has(name));

/** A rule matches what the tool returns, which was closed to it for as long as the tool had no critical argument. */
function listOpenedResults(before: Policy, after: Policy, rules: GateRules): Widening[] {
  const named = canonicalize([...after.rules.values()]) ?? "";
  return [...after.tools.values()].flatMap(({ name: source, result }) => {
    const isOpened = [...result.fields.keys()].some(
      (field) =>
        closesWhenTainted(before, { source, field }, rules) &&
        !closesWhenTainted(after, { source, field }, rules) &&
        named.includes(canonicalize({ source, field }) ?? ""),
    );
    return isOpened && !after.tools.get(source)?.lookup
      ? [{ what: `lets rules match what ${source} returns after untrusted input` }]
      : [];
  });
}

/** Some of its result is trusted, or can be matched, so what reaches this tool can decide what passes at another. */
export const vouches = ({ result }: Tool): boolean =>
  !isUntrusted(result.label) ||
  [...result.fields.values()].some(({ label, writable }) => writable || !isUntrusted(label));

function ofTool(before: Tool | undefined, after: Tool, hasBranchEndorsements: boolean): Widening[] {
  const tool = after.name;
  if (!before) {
    return [
      { what: `declares the tool ${tool}`, tool, kind: "new-tool" },
      ...(vouches(after) ? [{ what: `trusts the result of ${tool}` }] : []),
    ];
  }
  const earlier = new Map(listWholeRules(before).map(({ name, rules }) => [name, rules]));
  const byRules = listWholeRules(after).flatMap(({ name, rules }) => {
    const was = earlier.get(name);
    return was ? ofRules(`${tool}.${name}`, was, rules, hasBranchEndorsements || rules.endorse.length > 0) : [];
  });
  const kept = new Set(listWholeRules(after).map(({ name }) => name));
  const dropped = [...earlier].filter(([name, { approve }]) => approve.length > 0 && !kept.has(name));
  byRules.push(
    ...dropped.map(([name]) => ({ what: `drops the approvers of ${tool}.${name}`, kind: "approvers" as const })),
    ...ofFieldsAndControls(before, after, hasBranchEndorsements),
  );
  const trustsMore = !trustsNoMore(after.result, before.result) || (after.lookup && !before.lookup);
  return [
    ...[...ofDeclaration(before, after).map((what) => ({ what })), ...byRules].map((widening) => ({
      ...widening,
      tool,
    })),
    ...(trustsMore ? [{ what: `trusts the result of ${tool} more, or lowers its secrecy` }] : []),
    ...(after.trustsErrors && !before.trustsErrors ? [{ what: `trusts the errors of ${tool}` }] : []),
  ];
}

/** What a feed may do unsigned is a signature less, so it counts as loosening who approves. */
function listFreedFeeds(before: Policy, after: Policy): Widening[] {
  const stated = new Set([...before.feeds.keys(), ...after.feeds.keys()]);
  return [...stated]
    .filter((list) => after.sources.has(list) && mayDoMore(findFeedRights(after, list), findFeedRights(before, list)))
    .map((list) => ({ what: `lets the feed of ${list} change more without a signature`, kind: "approvers" }));
}

const namesReaders = ({ sources }: Policy): boolean => [...sources.values()].some(({ readers }) => readers);

/** Compares what two policies mean. Anything that is not certainly as strict as before counts. */
export function listWidenings(before: Policy, after: Policy, rules = newestRules()): Widening[] {
  const sources = [...after.sources.values()].flatMap((source): Widening[] => {
    const was = before.sources.get(source.name);
    if (source.kind === "result" || (was && trustsNoMore(source, was))) return [];
    return [
      {
        what: was ? `trusts ${source.name} more, or lowers its secrecy` : `declares the ${source.kind} ${source.name}`,
      },
    ];
  });
  const hasBranchEndorsements = after.branchEndorsements.length > 0;
  const hasMoreBits = allowsMoreBits(before, after, rules);
  return [
    ...sources,
    ...[...after.tools.values()].flatMap((tool) => ofTool(before.tools.get(tool.name), tool, hasBranchEndorsements)),
    ...lacking(after.branchEndorsements, before.branchEndorsements, isSameRule).map(({ text }) => ({
      what: `adds the rule "${text}"`,
    })),
    ...listOpenedResults(before, after, rules),
    // What the gate cannot place has no readers only while something names any.
    ...(namesReaders(before) && !namesReaders(after) ? [{ what: "names no readers any more" }] : []),
    ...listFreedFeeds(before, after),
    ...(hasMoreBits ? [{ what: "raises the bit budget" }] : []),
  ];
}
