import { explainVerdict } from "../../../flow/explain/verdict.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { attest } from "../runs/attest.ts";
import { decideCalls, finishCall } from "../runs/calls.ts";
import { DryGate } from "./dry-gate.ts";
import type { Example, Examples } from "./examples.ts";

export interface ExampleResult {
  readonly name: string;
  /** A sentence for each verdict that differs. */
  readonly failures: readonly string[];
}

export function runExamples(policyText: string, { lists, examples }: Examples): ExampleResult[] {
  const gate = new DryGate(policyText, lists);
  return examples.map((example) => ({ name: example.name, failures: failuresOf(gate, example) }));
}

function failuresOf(gate: DryGate, { name, steps }: Example): string[] {
  const { policy } = gate;
  const { session, run } = gate.open();
  // The gate would distrust or block a misspelt name, and the example could pass for the wrong reason.
  const undeclared = (what: string) =>
    new Refusal("invalid", `The policy does not declare ${what}, used in "${name}".`);
  const failures: string[] = [];
  for (const [at, step] of steps.entries()) {
    if ("source" in step) {
      if (!policy.sources.has(step.source)) throw undeclared(step.source);
      attest(session, run, { ...step, read: true });
      continue;
    }
    if (!policy.tools.has(step.call) && step.expect !== "undeclared-tool") throw undeclared(step.call);
    decideCalls(session, run, [{ tool: step.call, arguments: step.arguments }], {});
    const decided = session.events.findLast((event) => event.type === "call.decided");
    if (!decided) throw new Error("A call was not decided");
    const { body, index } = decided;
    if (body.verdict === "allow") finishCall(session, run, index, { status: "ok", result: step.result });
    const got = body.block?.check ?? body.verdict;
    if (step.expect === got || step.expect === body.verdict) continue;
    const { sentence } = explainVerdict(policy, body);
    failures.push(`Step ${at + 1}, ${step.call}: expected ${step.expect}, got ${got}. ${sentence}`);
  }
  return failures;
}
