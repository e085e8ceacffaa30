import canonicalize from "canonicalize";
import { listToolRules } from "../../../flow/change/meaning.ts";
import { conformed } from "../../../flow/examine/conformed.ts";
import type { Evidence } from "../../../flow/examine/trusted-set.ts";
import { modeAt } from "../../../flow/governance/modes.ts";
import { requireSystem } from "../../../flow/governance/state.ts";
import type { Parameter } from "../../../flow/policy/policy.ts";
import type { CallCommand } from "../../../flow/run/call-inputs.ts";
import type { Scope } from "../../../flow/run/scope.ts";
import { foldKey, isFreeText } from "../../../flow/types/fold.ts";
import { matchKey } from "../../../flow/types/match.ts";
import { toolUnder } from "../../../flow/types/wide.ts";
import { ASKED, REFUSED } from "../tallies/changes.ts";
import type { LiveTally } from "../tallies/live-tally.ts";

// An agent that is restarted has a new run, which knows nothing of the old one's requests. The tallies do.

const isCritical = ({ critical, parts }: Parameter): boolean => critical || (parts ?? []).some((part) => part.critical);

/** A call is known by all its arguments, and also by the critical ones alone, since a model rewords the rest. */
export function listCallKeys(evidence: Evidence, command: CallCommand): string[] {
  const { system, policy, rules } = evidence.scope;
  const declared = policy.tools.get(command.tool ?? "");
  if (!declared) return [];
  const tool = toolUnder(rules, declared);
  const values = conformed(tool, command.arguments, evidence);
  function nameKey(parameters: readonly Parameter[]): string {
    const parts = parameters.map(({ name, type }) => {
      const value = values.get(name);
      const key = value === undefined ? undefined : matchKey(type, value);
      return [name, key !== undefined && isFreeText(type) ? foldKey(key) : (key ?? value)];
    });
    return canonicalize([system, tool.name, Object.fromEntries(parts)]) ?? "";
  }
  const given = [...tool.parameters.values()].filter(({ name }) => values.has(name));
  const critical = given.filter(isCritical);
  return [...new Set([nameKey(given), ...(critical.length > 0 ? [nameKey(critical)] : [])])];
}

/** For a call that opens a request: what other runs will know it by. */
export function sealDigests(
  evidence: Evidence,
  tally: LiveTally,
  command: CallCommand,
  keys?: readonly string[],
): string | undefined {
  if (!evidence.scope.rules.requestsHoldInEveryMode) return undefined;
  const draws = (keys ?? listCallKeys(evidence, command)).map((key) => ({
    counter: { series: ASKED, key },
    units: 1n,
  }));
  return tally.seal(evidence.scope.time, draws);
}

/** A system that has never enforced has no requests. */
function observesAfterEnforcing({ governance, system: name, run, rules, time }: Scope): boolean {
  const system = requireSystem(governance, name);
  const isLive = rules.requestsHoldInEveryMode && !run.opened.body.imported;
  return isLive && system.hasEnforced && modeAt(system, time) === "observe";
}

/**
 * Whether a signer has ever refused this call, or another run family asked for it so lately that its request may still
 * be signed. Asked only while the system observes. The answer holds once `tally.requireLoaded` has passed.
 */
export function wasAskedElsewhere(
  evidence: Evidence,
  tally: LiveTally,
  command: CallCommand,
  keys?: readonly string[],
): boolean {
  const { scope } = evidence;
  const tool = observesAfterEnforcing(scope) ? scope.policy.tools.get(command.tool ?? "") : undefined;
  if (!tool) return false;
  const lifetimes = listToolRules(tool).flatMap(({ rules }) => rules.approve.map(({ withinMs }) => withinMs));
  const after = Date.parse(scope.time) - Math.max(0, ...lifetimes);
  const { requestsByTool, calls } = scope.family;
  const listOwn = () =>
    (requestsByTool.get(tool.name) ?? []).flatMap(
      ({ opened }) => calls.get(opened.body.call)?.decided.body.facts.digests ?? [],
    );
  // Every key is looked up, so that one load brings all that is missing.
  const answers = (keys ?? listCallKeys(evidence, command)).map((key) => {
    const counter = { series: ASKED, key };
    const [refused, asked] = [tally.sum({ series: REFUSED, key }, Number.NEGATIVE_INFINITY), tally.sum(counter, after)];
    return refused > 0n || (asked > 0n && asked > tally.sumSealed(listOwn(), counter, after));
  });
  return answers.includes(true);
}
