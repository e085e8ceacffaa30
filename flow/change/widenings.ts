import { isUntrusted, isWithin } from "../label.ts";
import type { Policy, Rules, Tool } from "../policy/policy.ts";
import { allowsNoMore, asksNoLess, isSame, isSameRule, listToolRules, trustsNoMore } from "./meaning.ts";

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
    ...lacking(before.deny, after.deny, isSameRule),
    ...lacking(conditional, after.allow, (was, now) => isSame(was.from, now.from) && allowsNoMore(now, was)),
  ];
  // Taking an approve rule away also counts: it is what sets the quorum for later changes.
  const isLoosened =
    before.approve.length === 0
      ? after.approve.length > 0
      : lacking(before.approve, after.approve, (was, now) => asksNoLess(now, was)).length > 0;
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
      [!!was && !!now && !isSame(was.type, now.type), `changes the type of ${target}`],
    );
  }
  return changes.flatMap(([holds, what]) => (holds ? [what] : []));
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
  const earlier = new Map(listToolRules(before).map(({ name, rules }) => [name, rules]));
  const byRules = listToolRules(after).flatMap(({ name, rules }) => {
    const was = earlier.get(name);
    return was ? ofRules(`${tool}.${name}`, was, rules, hasBranchEndorsements || rules.endorse.length > 0) : [];
  });
  const kept = new Set(listToolRules(after).map(({ name }) => name));
  const dropped = [...earlier].filter(([name, { approve }]) => approve.length > 0 && !kept.has(name));
  byRules.push(
    ...dropped.map(([name]) => ({ what: `drops the approvers of ${tool}.${name}`, kind: "approvers" as const })),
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

/** Compares what two policies mean. Anything that is not certainly as strict as before counts. */
export function listWidenings(before: Policy, after: Policy): Widening[] {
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
  const hasMoreBits = after.bitsPerElement > before.bitsPerElement || after.bitsPerRun > before.bitsPerRun;
  return [
    ...sources,
    ...[...after.tools.values()].flatMap((tool) => ofTool(before.tools.get(tool.name), tool, hasBranchEndorsements)),
    ...lacking(after.branchEndorsements, before.branchEndorsements, isSameRule).map(({ text }) => ({
      what: `adds the rule "${text}"`,
    })),
    ...(hasMoreBits ? [{ what: "raises the bit budget" }] : []),
  ];
}
