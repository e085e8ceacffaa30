import { describe, expect, test } from "vitest";
import { Checker } from "../../evidence/checker/checker.ts";
import { catalogPolicy } from "../../gate-worker/agents/catalog/catalog.ts";
import { agentUnder, replayOf } from "../agent.testing.ts";
import { listWidenings } from "../change/widenings.ts";
import { ibanFor, suppliersCsv } from "../content/list.testing.ts";
import { parsePolicy } from "../policy/parse.ts";
import { FIRST_RULES } from "../rules.ts";
import { findTrustInjection } from "../trust-injections.ts";

function violationsIn(events) {
  const checker = new Checker();
  return [...events.flatMap((event) => checker.step(event)), ...checker.finish()].map(({ detail }) => detail);
}

test("200 payments in one run under the catalog's payments, with 100,000 suppliers, and none is blocked", () => {
  const agent = agentUnder(catalogPolicy("payments").text, { lists: { suppliers: suppliersCsv(100_000) } });
  agent.attest("user.prompt", "Pay the invoices");
  agent.use("read_invoice", { path: "all.pdf" }, "Invoices");
  const pay = (number) => agent.call("sepa_pay", { iban: ibanFor(number), amount: "9.00 EUR", reference: "7" });
  const verdicts = Array.from({ length: 200 }, (_, payment) => pay(payment * 499).verdict);
  expect(verdicts).toEqual(Array(200).fill("allow"));
  expect(pay(100_000).block.check).toBe("hard-rule");

  expect(agent.session.scope(agent.run).family).toMatchObject({ bitsSpent: 3400, listBitsSpent: 3400 });
  expect(agent.declassifications()[0].channel).toMatchObject({ bits: 17, listBits: 17 });
  expect(replayOf(agent.gate).divergences).toEqual([]);
  expect(violationsIn(agent.gate.events)).toEqual([]);
});

const POLICY = `source prompt: trusted internal
source web: untrusted secret
list ids: trusted internal { id: Int, claimed: Int writable }
tool pick(id: Int critical) up to secret
tool claim(id: Int critical) up to secret
tool tell(id: Int) up to public
endorse pick.id as one of prompt, ids.id
endorse claim.id as one of ids.claimed
allow any -> tell.id
release tell.id as one of ids.id
`;
const lists = { ids: `id,claimed\n${Array.from({ length: 255 }, (_, id) => `${id},${id}\n`).join("")}` };

/** Each call costs 8 bits. */
function callsUntilBlocked(statements, tool, id, rules = undefined) {
  const agent = agentUnder(POLICY + statements, { lists, rules });
  agent.attest("prompt", "777");
  agent.attest("web", "text");
  let calls = 0;
  while (calls < 50 && agent.call(tool, { id }).verdict === "allow") calls++;
  expect(violationsIn(agent.gate.events)).toEqual([]);
  return { calls, agent };
}

describe("the budgets", () => {
  test.each([
    ["a row does not run out", "", "pick", 1, 50],
    ["a match in the prompt does", "", "pick", 777, 32],
    ["so does a column that outsiders write", "", "claim", 1, 32],
    ["so does a release", "", "tell", 1, 32],
    ["a stated limit covers rows too", "limit 24 bits per run", "pick", 1, 3],
    ["a stated limit for an element too", "limit 7 bits per element", "pick", 1, 0],
    ["unless they have one of their own", "limit 24 bits per run\nlimit 40 bits per run from lists", "pick", 1, 5],
    ["which is not for anything else", "limit 24 bits per run\nlimit 40 bits per run from lists", "pick", 777, 3],
    ["an element from lists can be limited", "limit 7 bits per element from lists", "pick", 1, 0],
    ["a policy can raise a budget", "limit 320 bits per run", "tell", 1, 40],
  ])("%s", (_, statements, tool, id, calls) => {
    expect(callsUntilBlocked(statements, tool, id).calls).toBe(calls);
  });

  test("under the first rules, rows run out and no budget can be raised", () => {
    expect(callsUntilBlocked("", "pick", 1, FIRST_RULES).calls).toBe(32);
    expect(() => parsePolicy("limit 257 bits per run", FIRST_RULES)).toThrow(/only lower/);
  });

  test("a raised budget is a trust injection, and neither replay nor the second checker takes it unrecorded", () => {
    const { gate } = callsUntilBlocked("limit 320 bits per run", "tell", 1).agent;
    const tree = gate.events.find(({ type }) => type === "tree.changed");
    expect(findTrustInjection(gate.governance, tree)).toMatchObject({
      what: "budget",
      answerable: [{ principal: "console" }],
    });

    const silent = gate.events.with(tree.index, { ...tree, body: { ...tree.body, budgets: undefined } });
    expect(replayOf(gate, silent).divergences[0].detail).toMatch(/not the budgets/);
    expect(violationsIn(silent)[0]).toBe("Its run has used 264 bits, of at most 256.");
  });

  test.each([
    ["", "limit 257 bits per run", true],
    ["", "limit 1000001 bits per run from lists", true],
    ["", "limit 25 bits per element from lists", true],
    ["limit 256 bits per run", "", true],
    ["limit 64 bits per run", "limit 64 bits per run\nlimit 8 bits per run from lists", true],
    ["", "limit 256 bits per run", false],
    ["", "limit 4096 bits per run from lists", false],
  ])("from %j to %j widens: %s", (before, after, widens) => {
    const widenings = listWidenings(parsePolicy(POLICY + before), parsePolicy(POLICY + after));
    expect(widenings).toEqual(widens ? [{ what: "raises the bit budget" }] : []);
  });
});
