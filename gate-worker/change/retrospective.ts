import type { Event } from "../../flow/events/event.ts";
import { requireRight, requireTree } from "../../flow/governance/state.ts";
import { listTargets } from "../../flow/policy/paths.ts";
import type { Policy } from "../../flow/policy/policy.ts";
import type { CallNames } from "../../flow/run/call-inputs.ts";
import { conform } from "../../flow/types/conform.ts";
import type { Retrospective } from "../../flow/wire/change.ts";
import type { Services } from "../core/index.ts";
import { type PastRun, pastRuns } from "./past-runs.ts";

/** Signed for once or twice, a payee may be a one-off. */
const REPEATS = 3;
/** With fewer calls, that a rule went unused says little. */
const CALLS_TO_JUDGE = 20;
const EVENTS_NAMED = 20;

type Approvals = Retrospective["repeatedApprovals"][number] & { rejected: boolean };

class Tally {
  readonly approvals = new Map<string, Approvals>();
  readonly undeclared = new Map<string, Retrospective["undeclaredTools"][number]>();
  /** By a rule's text, which outlives a change of its line. */
  readonly usedRules = new Set<string>();
  readonly callsByTool = new Map<string, number>();
  readonly #policyOf: (digest: string) => Policy;

  constructor(policyOf: (digest: string) => Policy) {
    this.#policyOf = policyOf;
  }

  add(run: PastRun): void {
    for (const event of run.events) {
      if (event.type === "call.decided") this.#call(event, run);
      if (event.type === "request.signed" && event.body.status !== "open") this.#decision(event, run);
    }
  }

  #call({ index, body }: Event<"call.decided">, { content }: PastRun): void {
    const { rules } = this.#policyOf(body.policy);
    const lines = body.checked.flatMap(({ rules: passed, failure }) => [...passed, failure?.rule ?? 0]);
    for (const line of lines) this.usedRules.add(rules.get(line)?.text ?? "");
    if (body.tool !== null) return void this.callsByTool.set(body.tool, (this.callsByTool.get(body.tool) ?? 0) + 1);

    const names = content.find(body.names ?? "") as CallNames | undefined;
    if (!names || body.block?.check !== "undeclared-tool") return;
    const seen = this.undeclared.get(names.tool) ?? { tool: names.tool, arguments: [], count: 0, events: [] };
    seen.arguments = [...new Set([...seen.arguments, ...names.arguments.filter((name) => name !== null)])];
    this.undeclared.set(names.tool, counted(seen, index));
  }

  #decision({ index, body }: Event<"request.signed">, { events, content }: PastRun): void {
    const opened = events.find((event) => event.index === body.request);
    if (opened?.type !== "request.opened") return;
    const { tool, policy } = opened.body;
    for (const { name: argument, content: commitment = "", from, to, rule } of opened.body.arguments) {
      const type = this.#policyOf(policy).tools.get(tool)?.parameters.get(argument)?.type;
      const sent = content.find(commitment);
      const value = type && sent !== undefined && rule !== undefined && from !== to ? conform(type, sent) : undefined;
      if (typeof value !== "string") continue;
      const key = JSON.stringify([tool, argument, value]);
      const seen = this.approvals.get(key) ?? { tool, argument, value, count: 0, events: [], rejected: false };
      this.approvals.set(key, body.status === "approved" ? counted(seen, index) : { ...seen, rejected: true });
    }
  }
}

function counted<Seen extends { count: number; events: number[] }>(seen: Seen, index: number): Seen {
  return { ...seen, count: seen.count + 1, events: [...seen.events, index].slice(-EVENTS_NAMED) };
}

/** The rules that let things through, on tools that were called often enough to tell. */
function unusedRules(policy: Policy, { usedRules, callsByTool }: Tally): Retrospective["unusedRules"] {
  const callsByRule = new Map<number, number[]>();
  for (const tool of policy.tools.values()) {
    for (const { line } of listTargets(tool).flatMap(({ rules }) => [
      ...rules.allow,
      ...rules.endorse,
      ...rules.release,
    ])) {
      callsByRule.set(line, [...(callsByRule.get(line) ?? []), callsByTool.get(tool.name) ?? 0]);
    }
  }
  return [...callsByRule].flatMap(([line, counts]) => {
    const [text, calls] = [policy.rules.get(line)?.text ?? "", Math.min(...counts)];
    return usedRules.has(text) || calls < CALLS_TO_JUDGE ? [] : [{ line, text, calls }];
  });
}

/** What a system's past says about its policy. It holds signed values and undeclared names, so reading it is recorded. */
export async function retrospective(services: Services, key: string, system: string): Promise<Retrospective> {
  const { log, gate } = services;
  const { governance } = gate;
  requireRight(governance, key, "audit");
  const tree = requireTree(governance, system);
  const tally = new Tally((digest) => governance.policies.policy(digest));
  for await (const run of pastRuns(log, system, 0, log.head.size)) tally.add(run);

  const policy = governance.policies.policy(tree.body.policy);
  const repeatedApprovals = [...tally.approvals.values()].flatMap(({ rejected, ...seen }) =>
    rejected || seen.count < REPEATS ? [] : [seen],
  );
  const undeclaredTools = [...tally.undeclared.values()].filter(
    ({ tool, count }) => count >= REPEATS && !policy.tools.has(tool),
  );
  await gate.record((recorder) => {
    requireRight(recorder.governance, key, "audit");
    for (const { events } of [...repeatedApprovals, ...undeclaredTools])
      recorder.append("content.revealed", key, { event: events.at(-1) ?? 0 });
  });
  // A rule that people keep signing past is waiting for a list entry, not for removal.
  const awaited = repeatedApprovals.flatMap(({ tool, argument }) => {
    const rules = policy.tools.get(tool)?.parameters.get(argument)?.rules;
    return [...(rules?.allow ?? []), ...(rules?.endorse ?? [])].map(({ line }) => line);
  });
  const unused = unusedRules(policy, tally).filter(({ line }) => !awaited.includes(line));
  return { version: tree.index, repeatedApprovals, unusedRules: unused, undeclaredTools };
}
