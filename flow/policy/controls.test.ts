import { describe, expect, it } from "vitest";
import { catalogNames, catalogPolicy } from "../../gate-worker/agents/catalog/catalog.ts";
import { FIRST_RULES } from "../rules.ts";
import { listCautions } from "./cautions.ts";
import { parsePolicy } from "./parse.ts";
import { CONTROLS } from "./policies.testing.ts";

function problemsOf(text, rules = undefined) {
  try {
    parsePolicy(text, rules);
    return [];
  } catch (error) {
    if (!error.problems) throw error;
    return error.problems.map(({ message, hint }) => `${message} ${hint}`);
  }
}

it("files controls under their tool, and rules under the fields that they end at", () => {
  const { tools, sources } = parsePolicy(CONTROLS);
  expect(tools.get("pay").parameters.get("payout").parts).toMatchObject([
    { name: "payout.iban", critical: true, rules: { endorse: [{}], allow: [{ condition: { kind: "some" } }] } },
    { name: "payout.amount", critical: false, rules: { endorse: [], deny: [{}], approve: [{ quorum: 2 }] } },
  ]);
  expect(tools.get("send").controls).toMatchObject([
    { kind: "readers", recipients: [{ argument: "to" }] },
    { kind: "require", earlier: "read_doc", equal: [] },
  ]);
  expect(sources.get("read_doc").readers).toMatchObject([{ path: "acl" }]);
});

it.each([
  ["allow any -> pay.payout.ibn", /has no field `ibn`.*Did you mean `iban`/],
  ["allow any -> pey.payout.iban", /no tool `pey`.*Did you mean `pay`/],
  ["allow any -> pay.order.id", /declare it as a record/],
  ["endorse pay.payout as { ok: Bool }", /field by field/],
  ["allow any -> pay.* when order == open", /double quotes: "open"/],
  ["allow any -> pay.* when payout.iban == payout.amount", /IBAN cannot be compared with Amount/],
  ["allow any -> pay.* when some o in ordrs has (o.number == order)", /Did you mean `orders`/],
  ["allow any -> pay.* when some o in orders has (o.numbr == order)", /Did you mean `number`/],
  ["allow any -> pay.* when some o in orders has (invoice == order)", /does not look at the row/],
  ["allow any -> pay.* when some order in orders has (order.number == invoice)", /also an argument/],
  ["allow any -> pay.* when some d in read_doc has (no d.acl)", /Only a lookup's records/],
  [
    "allow any -> pay.* when some r in t has (r.a == order)\ntool t() lookup returns untrusted public { a: Text writable }",
    /untrusted/,
  ],
  ["deny any -> pay.* when order one of p\nsource p: trusted public", /In a deny, `one of` takes only lists/],
  ["source s: trusted public { a: { b: Text critical } }", /Only a tool's arguments/],
  ["source s: trusted public { a.*.b: Text, a.x.b: untrusted Text }", /every key/],
  ["source s: trusted public { a: Email } readers b", /declares no field `b`/],
  ["tool t(a: { *: Text, b: Int })", /no named fields/],
  ["tool t(a: Int recipients)", /cannot name a recipient/],
  ["require send before send", /never be called/],
  ["require read_doc before pay with id", /`pay` has no argument `id`/],
  ["limit sum of pay.order to 5 per run", /Text cannot be added up/],
  ["limit sum of pay.payout.amount to 5 per run", /with its currency/],
  ["limit count of pay to 1.5 per 24h", /whole number/],
  ["limit count of pay to 1 per 0h", /cannot be counted for this time/],
  ["once send by to", /cannot be a key/],
  ["once pay within 4d", /Expected `by`/],
  ['endorse pay.order as one of orders.number after "order"', /looks into prose/],
])("%s is refused", (statement, words) => {
  expect(problemsOf(CONTROLS + statement)).toContainEqual(expect.stringMatching(words));
});

describe("a released policy", () => {
  const NAMES = `source once: trusted public
list lists: trusted public { has: Text, from: Text }
tool require(some: Text, count: Int, sum: Amount, with: Text, recipients: Text, readers: Text, after: Text, once: Text)
allow once -> require.some, require.
  once when some in ["a"] and some not in ["b"] and some one of
  once and count < 3 and sum < 5 sum
endorse require.after as one of lists.has,
  once
deny
  once -> require.with`;

  it("means the same though its names are keywords now", () => {
    expect(parsePolicy(NAMES)).toEqual(parsePolicy(NAMES, FIRST_RULES));
  });

  it.each([
    "deny any -> t.b when b == 1",
    "allow any -> t.a.x",
    "allow any -> t.b when b == b",
    "tool u(a: { x: Int critical })",
    "require u before t\ntool u()",
  ])("cannot have had %s", (statement) => {
    const text = `tool t(a: { x: Int }, b: Int)\n${statement}`;
    expect([problemsOf(text).length, problemsOf(text, FIRST_RULES).length > 0]).toEqual([0, true]);
  });
});

describe("a caution", () => {
  const cautions = (text) =>
    listCautions(parsePolicy(`source p: trusted public\n${text}`)).map(({ line, message }) => `${line}: ${message}`);

  it.each([
    ["tool pay(a: Amount)\nallow any -> pay.a when a > 1.000 EUR", /^3: The point in `1.000 EUR` is a decimal point/],
    ["tool pay(n: Text)\nonce pay by n within 12m", /^3: `12m` is in minutes/],
    ["tool deleteMail(id: Text critical)\nendorse deleteMail.id as one of p", /^3: Naming is not consent/],
    ["tool save(path: Text) is write\nallow any -> save.path when path one of p", /^3: Naming is not consent/],
    [
      "tool draft(to: Email) returns trusted public { id: Text }\ntool send(id: Text)\nendorse send.id as one of draft.id",
      /^4: What `draft` returns matches nothing/,
    ],
    [
      "tool pay(n: Int)\nallow any -> pay.n\napprove pay.n by 1 of a within 1h when n > 5",
      /^4: This rule holds no call/,
    ],
    [
      "list l: trusted public { n: Int }\ntool t(n: Int)\nallow any -> t.n when some r in l has (n < r.n)",
      /^4: .*one by one/,
    ],
    ["tool t() returns trusted public { a: Email } readers a", /^2: No argument is marked `recipients`/],
  ])("points out %j", (text, words) => expect(cautions(text)).toEqual([expect.stringMatching(words)]));

  it.each([
    'tool set_pin(pin: Text critical)\nendorse set_pin.pin as one of p after "PIN to"',
    "tool draft(to: Email critical) returns trusted public { id: Text }\ntool send(id: Text)\nendorse send.id as one of draft.id",
    "tool pay(n: Int)\nallow any -> pay.n when n <= 5\napprove pay.n by 1 of a within 1h when n > 5",
  ])("leaves %j alone", (text) => expect(cautions(text)).toEqual([]));

  it.each(catalogNames())("is not called for by %s", (name) => {
    expect(listCautions(parsePolicy(catalogPolicy(name).text))).toEqual([]);
  });
});
