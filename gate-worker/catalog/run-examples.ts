import { CONSOLE } from "../../flow/events/scalars.ts";
import { explainVerdict } from "../../flow/explain/verdict.ts";
import { policyOf } from "../../flow/governance/state.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Session } from "../gate/session.ts";
import { createKey } from "../governance/keys.ts";
import { createSystem } from "../governance/systems.ts";
import { randomId } from "../pseudonyms.ts";
import { attest } from "../runs/attest.ts";
import { decideCalls, finishCall } from "../runs/calls.ts";
import { eventsIn } from "../runs/handles.ts";
import { openRun } from "../runs/lifecycle.ts";
import type { Services } from "../services.ts";
import { listPath, POLICY_PATH } from "../tree/put-tree.ts";
import type { Example, Examples } from "./examples.ts";

export interface ExampleResult {
  readonly name: string;
  /** A sentence for each verdict that differs. */
  readonly failures: readonly string[];
}

/** Runs a policy's examples through the gate, in a new system. The ledger should be one that is thrown away. */
export async function runExamples(
  services: Services,
  policyText: string,
  { lists, examples }: Examples,
): Promise<ExampleResult[]> {
  const { gate } = services;
  const system = `examples-${gate.governance.systems.size}`;
  const files = new Map(Object.entries(lists).map(([name, csv]) => [listPath(name), csv])).set(POLICY_PATH, policyText);
  await createSystem(services, CONSOLE, { name: system, mode: "enforce", files });
  const policy = policyOf(gate.governance, system);
  const sources = [...policy.sources.values()].filter(({ kind }) => kind !== "result").map(({ name }) => name);
  const rights = [`gate:${system}`, ...sources.map((name) => `attest:${name}`)];
  const { id: actor } = await createKey(services, CONSOLE, { name: "Examples", rights });

  const results: ExampleResult[] = [];
  for (const example of examples) {
    const calls = example.steps.filter((step) => "call" in step);
    // The gate would take a misspelt name as untrusted or block it, and the example could pass for the wrong reason.
    for (const step of example.steps) {
      const isKnown =
        "call" in step
          ? policy.tools.has(step.call) || step.expect === "undeclared-tool"
          : sources.includes(step.source);
      const name = "call" in step ? step.call : step.source;
      if (!isKnown) throw new Refusal("invalid", `The policy does not declare ${name}, used in "${example.name}".`);
    }
    const run = randomId("r");
    const decisions = await gate.inRun({
      run,
      actor,
      opens: system,
      work(session) {
        openRun(services, session, run, { system, imported: false });
        playSteps(session, run, example);
      },
      reply: (written) => eventsIn(written, "call.decided"),
    });
    const failures = decisions.flatMap(({ body }, at) => {
      const expected = calls[at]?.expect;
      if (expected === body.verdict || expected === body.block?.check) return [];
      const got = body.block?.check ?? body.verdict;
      return `Call ${at + 1}, ${calls[at]?.call}: expected ${expected}, got ${got}. ${explainVerdict(policy, body).sentence}`;
    });
    results.push({ name: example.name, failures });
  }
  return results;
}

function playSteps(session: Session, run: string, { steps }: Example): void {
  for (const step of steps) {
    if ("source" in step) {
      attest(session, run, { ...step, read: true });
      continue;
    }
    const [call] = decideCalls(session, run, [{ tool: step.call, arguments: step.arguments }], {});
    const decided = session.events.findLast((event) => event.type === "call.decided");
    if (call !== undefined && decided?.body.verdict === "allow") {
      finishCall(session, run, call, { status: "ok", result: step.result });
    }
  }
}
