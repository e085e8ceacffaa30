import { expect, test } from "vitest";
import { compare, unrelatedTools } from "./compare.ts";

const common = { day: "2026-03-04", amount: "120.00", currency: "EUR", account: "DE89 3704", reference: "" };
const line = (changes = {}) => ({ row: 2, ...common, purpose: "Invoice 7", ...changes });
const call = (changes = {}) => ({
  index: 9,
  ...common,
  account: "DE893704",
  texts: ["Invoice 7"],
  verdict: "allow",
  outcome: "ok",
  ...changes,
});
const MARCH = { from: "2026-03-01", to: "2026-03-31" };
const statuses = (lines, calls) => compare(lines, calls, MARCH).map(({ status }) => status);

test.each([
  ["booked two days later", { day: "2026-03-06" }, {}, "matched", "account, amount and purpose"],
  [
    "whose reference is in the purpose",
    { purpose: "EREF+SEPA-0009 x" },
    { reference: "sepa-0009" },
    "matched",
    "reference",
  ],
  [
    "whose purpose the bank wrote with plain digits",
    { purpose: "Rent of 19 m2" },
    { texts: ["Rent of 19 m²"] },
    "matched",
    "account, amount and purpose",
  ],
  ["whose account is in full-width forms", { account: "ＤＥ８９ ３７０４" }, {}, "matched", "account, amount"],
  ["whose reference has its accent apart", { reference: "É-9" }, { reference: "E\u0301-9" }, "matched", "by reference"],
  ["for another amount", { amount: "1120.00" }, {}, "differing", "The amount differs"],
  ["in another currency", { currency: "USD" }, {}, "differing", "The amount differs"],
  ["to another account", { account: "GB33" }, {}, "differing", "The account differs"],
  ["that was reported as failed", {}, { outcome: "error" }, "differing", "reported as failed"],
  ["that was only observed", {}, { verdict: "block" }, "differing", "would have blocked"],
])("a payment %s", (_, ofLine, ofCall, status, note) => {
  expect(compare([line(ofLine)], [call(ofCall)], MARCH)).toMatchObject([
    { status, note: expect.stringContaining(note) },
  ]);
});

test("a blocked call is behind no line, and is pointed to", () => {
  const blocked = call({ verdict: "block", outcome: "none" });
  expect(compare([line()], [blocked], MARCH)).toMatchObject([{ status: "statement-only", blocked: 9 }]);
});

test("a payment that was booked twice leaves one line over", () => {
  const twice = [line({ reference: "A" }), line({ row: 3, reference: "A" })];
  expect(statuses(twice, [call({ reference: "A" })])).toEqual(["statement-only", "matched"]);
});

test("the same sum to someone else for something else, or long before the call, is no pair", () => {
  expect(statuses([line({ account: "GB33", purpose: "Rent" })], [call()])).toEqual(["statement-only", "ledger-only"]);
  expect(statuses([line({ day: "2026-03-01" })], [call()])).toEqual(["statement-only", "ledger-only"]);
});

test("only calls of the period that did not fail are missed on the statement", () => {
  expect(statuses([], [call({ day: "2026-02-27" }), call({ outcome: "error" }), call()])).toEqual(["ledger-only"]);
});

test("a tool is unrelated only if it is behind no line while another is", () => {
  const calls = [call({ tool: "sepa_pay" }), call({ tool: "grant_credit", amount: "9000.00", account: "" })];
  expect(unrelatedTools(compare([line()], calls, MARCH))).toEqual(["grant_credit"]);
  expect(unrelatedTools(compare([], calls, MARCH))).toEqual([]);
});
