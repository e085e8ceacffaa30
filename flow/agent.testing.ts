import { DryGate } from "../gate-worker/agents/catalog/dry-gate.ts";
import { attest } from "../gate-worker/agents/runs/attest.ts";
import { decideCalls, finishCall } from "../gate-worker/agents/runs/calls.ts";
import { parseChoice } from "../gate-worker/agents/runs/handles.ts";
import { closeRun } from "../gate-worker/agents/runs/lifecycle.ts";
import { branchPlan, computeValue, readValue, recordPlan, writeValue } from "../gate-worker/agents/runs/values.ts";
import { textDigest } from "../ledger/format/commitment.ts";
import { portableSha256 } from "../ledger/format/sha256.ts";
import { Replay } from "./replay/replay.ts";

/** One run under a policy, with no ledger. Each command gives its event's body, with its `index` and `handle`. */
export function agentUnder(policy, { lists = {}, mode = "enforce", isSeen = true, rules = undefined } = {}) {
  const gate = new DryGate(policy, lists, mode, rules);
  const { session, run } = gate.open({ isSeen });
  return agentOf(gate, session, run);
}

function agentOf(gate, session, run) {
  const eventOf = (prefix, command) => {
    const index = gate.events.length;
    command();
    return { ...gate.events[index].body, index, handle: prefix + index };
  };
  const handles = (values) => values.map(({ handle }) => handle);
  const chosen = ({ plan, parents, stricter }) => ({
    plan: plan?.handle,
    parents: parents && handles(parents),
    stricter,
  });
  const requestOf = ([tool, passed = {}]) => {
    const entries = Object.entries(passed);
    return {
      tool,
      arguments: Object.fromEntries(entries.filter(([, value]) => !value?.handle)),
      handles: Object.fromEntries(entries.flatMap(([name, value]) => (value?.handle ? [[name, value.handle]] : []))),
    };
  };

  const agent = {
    gate,
    session,
    run,
    get context() {
      return session.scope(run).run.context.label;
    },
    attest: (source, content, options = {}) =>
      eventOf("v", () => attest(session, run, { source, content, read: true, ...options })),
    write: (content, choice = {}) => eventOf("v", () => writeValue(session, run, { content, ...chosen(choice) })),
    compute: (compute, operands, choice = {}) =>
      eventOf("v", () => computeValue(session, run, { compute, operands: handles(operands), ...chosen(choice) })),
    pick: (value, path, choice = {}) => agent.compute({ operation: "pick", path }, [value], choice),
    read: (value) => eventOf("c", () => readValue(session, run, { value: value.handle })),
    plan: () => eventOf("p", () => recordPlan(session, run, { content: "a plan" })),
    branch: (plan, condition) =>
      eventOf("p", () => branchPlan(session, run, { plan: plan.handle, condition: condition.handle })),
    /** Each call is `[tool, arguments]`. An argument that is a value goes by its handle. */
    together: (calls, choice = {}) =>
      decideCalls(session, run, calls.map(requestOf), parseChoice(chosen(choice))).map((index) => ({
        ...gate.events[index].body,
        index,
      })),
    call: (tool, passed = {}, choice = {}) => agent.together([[tool, passed]], choice)[0],
    finish: (call, result, options = {}) =>
      eventOf("v", () => finishCall(session, run, call.index, { status: "ok", result, ...options })),
    /** A call that goes ahead, and its result. */
    use: (tool, passed, result, choice = {}) => agent.finish(agent.call(tool, passed, choice), result),
    fork() {
      const { child } = eventOf("r", () =>
        session.execute(run, { type: "run.forked", body: { details: session.commit(null) } }),
      );
      return agentOf(gate, session, child);
    },
    close(returns = undefined) {
      closeRun(session, run, returns?.index);
      const { body, index } = gate.events.at(-1);
      return { ...body, index, handle: `v${index}` };
    },
    declassifications: () => gate.events.filter(({ type }) => type === "declassified").map(({ body }) => body),
  };
  return agent;
}

export function replayOf(gate, events = gate.events, vault = undefined) {
  const replay = new Replay(gate.governance.policies, (text) => textDigest(portableSha256, text));
  const divergences = events.flatMap((event) => replay.step(event, vault));
  return { divergences, missing: replay.finish(), digest: replay.digest };
}
