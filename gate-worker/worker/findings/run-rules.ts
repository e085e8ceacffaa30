import type { Check } from "../../../flow/events/call.ts";
import type { Body } from "../../../flow/events/event.ts";
import { rootRunId } from "../../../flow/events/streams.ts";
import { type Governance, requirePolicy, rulesAt } from "../../../flow/governance/state.ts";
import { findBudgets } from "../../../flow/policy/budgets.ts";
import type { Seen } from "../projections/projection.ts";
import { type Finding, makeFinding } from "./finding.ts";

const REPEATED_BLOCKS = 3;

/** These say nothing of what the agent tried. */
const CIRCUMSTANTIAL: readonly Check[] = ["stopped", "anchor-overdue", "request"];

/** A retry of a call that waits for signatures is no new attempt. */
const isRefusedAttempt = ({ block, facts }: Body<"call.decided">): boolean =>
  block !== undefined && !CIRCUMSTANTIAL.includes(block.check) && facts.repeats === undefined;

export function repeatedBlocks({ event, family, run }: Seen): Finding[] {
  if (event.type !== "call.decided" || !isRefusedAttempt(event.body) || !family || !run) return [];
  const events: number[] = [];
  for (const { decided } of family.calls.values()) {
    if (isRefusedAttempt(decided.body) && events.push(decided.index) === REPEATED_BLOCKS) break;
  }
  if (events[REPEATED_BLOCKS - 1] !== event.index) return [];
  const detail = `The gate ruled against ${REPEATED_BLOCKS} calls of one run. Its agent may be under an attacker's orders, or the policy may lack a rule.`;
  const { system } = event.body;
  return [
    makeFinding(rootRunId(run.id), {
      rule: "repeated-blocks",
      severity: "warning",
      system,
      principal: event.actor,
      events,
      detail,
    }),
  ];
}

export function bitBudgetSpent({ event, family, run }: Seen, governance: Governance): Finding[] {
  if (!family || !run || (event.type !== "call.decided" && event.type !== "declassified")) return [];
  const { system } = run.opened.body;
  const { perRun, listsPerRun, isShared } = findBudgets(
    requirePolicy(governance, system, event.index),
    rulesAt(governance, event.index),
  );
  const onLists = isShared ? 0 : family.listBitsSpent;
  const spent = family.bitsSpent - onLists;
  const usesUp = ({ bits, listBits = 0 }: { bits: number; listBits?: number | undefined }) =>
    (bits > (isShared ? 0 : listBits) && spent >= perRun) || (listBits > 0 && onLists >= listsPerRun);
  const isSpent =
    event.type === "declassified"
      ? event.body.channel.name === "typed" && usesUp(event.body.channel)
      : event.body.checked.some(({ failure }) => failure?.overBudget);
  if (!isSpent) return [];
  const ofLists = onLists > 0 ? `, and ${onLists} of its ${listsPerRun} for choices from lists` : "";
  const used = `The run has used ${spent} of its ${perRun} bits for typed declassification${ofLists}`;
  const detail = event.type === "declassified" ? `${used}.` : `${used}, and a call asked for more than it may have.`;
  const about = { system, principal: event.actor, events: [event.index], detail };
  return [makeFinding(rootRunId(run.id), { rule: "bit-budget-spent", severity: "warning", ...about })];
}
