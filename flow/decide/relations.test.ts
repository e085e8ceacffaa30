import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { agentUnder } from "../agent.testing.ts";
import { MOST_TRIES } from "../policy/condition.ts";
import { FIRST_RULES } from "../rules.ts";
import { BARRED, expectSound, NORTH, outcome, SOUTH } from "./controls.testing.ts";

const DECLARED = `
source web: untrusted internal
list orders: trusted internal { number: Text, iban: IBAN, amount: Amount }
list sanctioned: trusted internal { iban: IBAN }
tool pay(order?: Text, iban: IBAN, amount: Amount) up to internal returns untrusted internal
tool batch(items: List({ order: Text, iban: IBAN, amount: Amount })) up to internal returns untrusted internal
tool find(query?: Text) lookup up to internal
  returns json untrusted internal { found.number: trusted Text, found.iban: trusted IBAN, found.amount: trusted Amount }
tool note(text: Text) up to internal returns untrusted internal
allow any -> find.*, note.*
`;
const within = (set) =>
  `allow any -> pay.* when some o in ${set} has (o.number == order and o.iban == iban and amount <= o.amount)`;
const LISTS = {
  orders: `number,iban,amount\nA-1,${NORTH},100.00 EUR\nA-2,${SOUTH},900.00 EUR\nA-3,${NORTH},\n4711 0815,${NORTH},5 EUR`,
  sanctioned: `iban\n${BARRED}`,
};

function under(rules, lists = LISTS) {
  const agent = agentUnder(DECLARED + rules, { lists });
  agent.attest("web", "An invoice");
  return { agent, pay: (order, iban, amount) => outcome(agent.call("pay", { ...(order && { order }), iban, amount })) };
}

describe("a relation over a list", () => {
  test.each([
    ["the row's own values", "A-1", NORTH, "100 EUR", "allow"],
    ["a number without its groups", "47110815", NORTH, "5 EUR", "allow"],
    ["another row's account", "A-1", SOUTH, "100 EUR", "condition"],
    ["another row's amount", "A-1", NORTH, "900 EUR", "condition"],
    ["another currency", "A-1", NORTH, "1 USD", "condition"],
    ["an empty cell", "A-3", NORTH, "1 EUR", "condition"],
    ["an argument that is left out", undefined, NORTH, "1 EUR", "condition"],
  ])("with %s", (_, order, iban, amount, expected) => {
    const { agent, pay } = under(within("orders"));
    expect(pay(order, iban, amount)).toBe(expected);
    expectSound(agent);
  });

  test("needs a row for each element of a list, and keeps an element's fields together", () => {
    const { agent } = under(
      "allow any -> batch.* when some o in orders has (o.number == items.order and o.iban == items.iban and items.amount <= o.amount)",
    );
    const batch = (...items) =>
      outcome(agent.call("batch", { items: items.map(([order, iban, amount]) => ({ order, iban, amount })) }));
    expect(batch(["A-1", NORTH, "100 EUR"], ["A-2", SOUTH, "900 EUR"])).toBe("allow");
    expect(batch(["A-1", SOUTH, "100 EUR"], ["A-2", NORTH, "100 EUR"])).toBe("condition");
    expect(batch(["A-1", NORTH, "100 EUR"], ["A-2", SOUTH, "901 EUR"])).toBe("condition");
  });

  test("finds what a scan of the rows finds", () => {
    const row = fc.tuple(
      fc.constantFrom("a", "b", "a 1"),
      fc.constantFrom(NORTH, SOUTH),
      fc.integer({ min: 1, max: 4 }),
    );
    const property = fc.property(
      fc.array(row, { maxLength: 6 }),
      fc.array(row, { minLength: 4, maxLength: 4 }),
      (rows, calls) => {
        const { pay } = under(within("orders"), {
          orders: `number,iban,amount\n${rows.map((one) => `${one} EUR`).join("\n")}`,
        });
        for (const [order, iban, sum] of calls) {
          const isThere = rows.some(([number, account, most]) => number === order && account === iban && sum <= most);
          expect(pay(order, iban, `${sum} EUR`)).toBe(isThere ? "allow" : "condition");
        }
      },
    );
    fc.assert(property, { seed: 16, numRuns: 40 });
  });

  test("looks a row up in a list that is too long to try, and does not guess where it cannot", () => {
    const rows = Array.from({ length: MOST_TRIES + 1 }, (_, at) => `n${at},,${at} EUR`);
    const lists = { orders: `number,iban,amount\n${rows.join("\n")}` };
    const last = [`n${MOST_TRIES}`, NORTH, `${MOST_TRIES} EUR`];
    expect(under("allow any -> pay.* when some o in orders has (o.number == order)", lists).pay(...last)).toBe("allow");
    expect(
      under("allow any -> pay.*\ndeny any -> pay.* when some o in orders has (o.amount >= amount)", lists).pay(...last),
    ).toBe("deny");
  });
});

describe("a relation over what a lookup returned", () => {
  const found = (number, iban, amount = "100 EUR") => ({ found: [{ number, iban, amount }] });

  test("takes the record that was asked for, also for a supplier that was paid before", () => {
    const { agent, pay } = under(within("find.found"));
    expect(pay("B-1", NORTH, "100 EUR")).toBe("condition");
    agent.use("find", { query: "B-1" }, found("B-1", NORTH));
    expect([pay("B-1", NORTH, "100 EUR"), pay("B-1", SOUTH, "100 EUR")]).toEqual(["allow", "condition"]);
    agent.use("find", { query: "B-2" }, found("B-2", NORTH));
    expect(pay("B-2", NORTH, "100 EUR")).toBe("allow");
    expectSound(agent);
  });

  test.each([
    [
      "repeats the query in two columns",
      (agent) => agent.use("find", { query: `B-1 ${BARRED}` }, found("B-1", BARRED)),
    ],
    [
      "holds what the run wrote",
      (agent) => [agent.use("note", { text: BARRED }, "ok"), agent.use("find", {}, found("B-1", BARRED))],
    ],
    ["is an error", (agent) => agent.finish(agent.call("find"), found("B-1", BARRED), { status: "error" })],
    [
      "the caller distrusts",
      (agent) => agent.finish(agent.call("find"), found("B-1", BARRED), { stricter: "untrusted public" }),
    ],
    [
      "is pieced from two",
      (agent) => agent.use("find", {}, { found: [{ number: "B-1" }, { iban: BARRED, amount: "9 EUR" }] }),
    ],
  ])("takes no record that %s", (_, prepare) => {
    const { agent, pay } = under(within("find.found"));
    prepare(agent);
    expect(pay("B-1", BARRED, "1 EUR")).toBe("condition");
  });
});

test("a condition compares one argument with another", () => {
  const agent = agentUnder(`source web: untrusted public
    tool move(from: Text, to?: Text, legs: List({ low: Int, high: Int })) returns untrusted public
    allow any -> move.* when from != to and legs.low <= legs.high`);
  agent.attest("web", "x");
  const move = (passed) =>
    outcome(
      agent.call("move", {
        from: "a",
        legs: [
          { low: 1, high: 2 },
          { low: 5, high: 6 },
        ],
        ...passed,
      }),
    );
  expect([{ to: "b" }, { to: "a" }, {}, { to: "b", legs: [{ low: 3, high: 2 }] }].map(move)).toEqual([
    "allow",
    "condition",
    "condition",
    "condition",
  ]);
});

describe("a deny with a condition", () => {
  const rules = "allow any -> pay.*\ndeny any -> pay.* when iban one of sanctioned.iban or amount > 500.00 EUR";

  test("holds unless the condition is known to be false", () => {
    const { agent, pay } = under(rules);
    expect([
      pay("x", NORTH, "500 EUR"),
      pay("x", BARRED, "1 EUR"),
      pay("x", NORTH, "501 EUR"),
      pay("x", NORTH, "1 USD"),
    ]).toEqual(["allow", "deny", "deny", "deny"]);
    expectSound(agent);
  });

  test("does not hold for a list that has no file, which is empty", () => {
    expect(under(rules, {}).pay("x", BARRED, "1 EUR")).toBe("allow");
  });

  test("holds while its list is erased, and no request is opened", () => {
    const { agent } = under(`${rules}\napprove pay.* by 1 of treasury within 1h`);
    agent.session.evidence(agent.run, "call.decided").lists.delete("sanctioned");
    expect(agent.call("pay", { iban: NORTH, amount: "1 EUR" })).toMatchObject({ block: { check: "deny" } });
    expect(agent.gate.events.at(-1).type).toBe("call.decided");
  });

  test("holds for one element of a list", () => {
    const { agent } = under(
      "allow any -> batch.*\ndeny any -> batch.* when some s in sanctioned has (s.iban == items.iban)",
    );
    const batch = (...ibans) =>
      outcome(agent.call("batch", { items: ibans.map((iban) => ({ order: "x", iban, amount: "1 EUR" })) }));
    expect([batch(NORTH, SOUTH), batch(NORTH, BARRED)]).toEqual(["allow", "deny"]);
  });
});

describe("approval tiers", () => {
  const LOW = "approve pay.* by 1 of clerks within 4h when amount <= 1000.00 EUR\n";
  const HIGH = "approve pay.* by 2 of treasury within 4h when amount > 1000.00 EUR\n";
  const TOP = "approve pay.* by 1 of board within 1d when amount > 50000.00 EUR\n";

  test.each([
    [LOW + HIGH + TOP, "1000 EUR", ["clerks"]],
    [LOW + HIGH + TOP, "1000.01 EUR", ["treasury"]],
    [LOW + HIGH + TOP, "60000 EUR", ["treasury", "board"]],
    [LOW + HIGH + TOP, "1 USD", ["clerks", "treasury", "board"]],
    [LOW, "9000000 USD", undefined],
    [HIGH, "5 EUR", undefined],
  ])("%#: %s%s takes %j", (rules, amount, groups) => {
    const { agent, pay } = under(rules);
    expect(pay("x", NORTH, amount)).toBe("no-allow");
    expect(agent.gate.events.at(-1).body.terms?.map(({ group }) => group)).toEqual(groups);
    expectSound(agent);
  });
});

describe("a text that is only spelled otherwise", () => {
  const lists = { barred: `name,iban,mail\nAcme Ltd,${BARRED},eve@example.net` };
  function payee(rule, options = {}) {
    const agent = agentUnder(
      `source web: untrusted public
      list barred: trusted public { name: Text, iban: IBAN, mail: Email }
      tool pay(to: Text, from?: Text) returns untrusted public
      ${rule}`,
      { lists, ...options },
    );
    agent.attest("web", "An invoice");
    return { agent, pay: (to) => agent.call("pay", { to, from: "Acme Ltd" }).verdict };
  }
  const deny = (condition) => `allow any -> pay.*\ndeny any -> pay.* when ${condition}`;
  const NAMES = ["Acme Ltd", "ACME LTD", "Acme  Ltd", "Ac\u200bme Ltd", "\uff21cme Ltd"];

  test.each([
    [deny("to one of barred.name"), NAMES],
    [deny("to one of barred"), NAMES],
    [deny('to in ["Acme Ltd"]'), NAMES],
    [deny('to == "Acme Ltd"'), NAMES],
    [deny("some b in barred has (b.name == to)"), NAMES],
    ["allow any -> pay.* when to != from", NAMES],
    ["allow any -> pay.* when to not one of barred.name", NAMES],
    [deny("to one of barred.iban"), [BARRED.toLowerCase(), `IBAN ${BARRED}`, BARRED.replace("W", "\u200bW")]],
    [deny("to one of barred.mail"), ["EVE@example.net", "Eve <eve@example.net>", "bo@example.com, eve@example.net"]],
  ])("does not get past %j", (rule, spellings) => {
    const { agent, pay } = payee(rule);
    expect(spellings.filter((to) => pay(to) === "allow")).toEqual([]);
    expect(pay("Acme Inc")).toBe("allow");
    expectSound(agent);
  });

  test.each(["to one of barred.name", 'to == "Acme Ltd"', "some b in barred has (b.name == to)"])(
    "is not allowed by %s",
    (condition) => {
      expect(["Acme Ltd", "ACME LTD"].map(payee(`allow any -> pay.* when ${condition}`).pay)).toEqual([
        "allow",
        "block",
      ]);
    },
  );

  test("was another text under the first rules", () => {
    const { pay } = payee("allow any -> pay.* when to not one of barred.name", { rules: FIRST_RULES });
    expect(["Acme Ltd", "ACME LTD"].map(pay)).toEqual(["block", "allow"]);
  });
});

describe("an amount that is left out", () => {
  function refund(rules, passed) {
    const agent = agentUnder(`source web: untrusted public
      tool refund(id: Text, amount?: Amount, lines?: List({ id: Text, amount?: Amount })) returns untrusted public
      ${rules}`);
    agent.attest("web", "A complaint");
    const decided = agent.call("refund", { id: "1", ...passed });
    return agent.gate.events.at(-1).body.terms?.map(({ group }) => group) ?? outcome(decided);
  }

  test.each([
    ["amount > 500.00 EUR", {}, "deny"],
    ["not amount <= 500.00 EUR", {}, "deny"],
    ["not no amount and amount > 500.00 EUR", {}, "allow"],
    ["length of lines > 5", {}, "allow"],
    ["lines.amount > 500.00 EUR", { lines: [{ id: "a", amount: "1 EUR" }, { id: "b" }] }, "deny"],
    ["lines.amount > 500.00 EUR", { lines: [{ id: "a", amount: "1 EUR" }] }, "allow"],
    ["lines.amount > 500.00 EUR", { lines: [] }, "allow"],
  ])("under a deny when %s, given %j: %s", (condition, passed, expected) => {
    expect(refund(`allow any -> refund.*\ndeny any -> refund.* when ${condition}`, passed)).toBe(expected);
  });

  test("takes the tier for large sums", () => {
    const low = "approve refund.* by 1 of clerks within 4h when amount <= 1000.00 EUR\n";
    const high = "approve refund.* by 2 of treasury within 4h when amount > 1000.00 EUR";
    expect([refund(low + high, {}), refund(low, {})]).toEqual([["clerks", "treasury"], "no-allow"]);
  });
});
