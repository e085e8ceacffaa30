import { describe, expect, test } from "vitest";
import { DryGate } from "../../gate-worker/agents/catalog/dry-gate.ts";
import { parsePolicy } from "../policy/parse.ts";
import { CONTROLS } from "../policy/policies.testing.ts";
import { computeEffect } from "./effect.ts";

const POLICY = `
source prompt: trusted internal
source web: untrusted confidential
list payees: trusted internal { iban: IBAN }
list banned: trusted internal { to: Email }
tool pay(iban: IBAN critical, amount: Amount) up to internal
tool mail(to: Email, body?: Text) up to internal
tool note(text: Text)
tool directory(name: Text) lookup returns json trusted internal { iban: IBAN }
endorse pay.iban as one of directory.iban
allow payees.iban ~> pay.iban when amount <= 100.00 EUR
endorse pay.iban as one of payees.iban
allow any -> pay.amount
deny web -> pay.amount
approve pay.* by 2 of treasury within 4h
allow any -> mail.to when not to one of banned.to
approve mail.* by 1 of legal within 4h
limit 64 bits per run
`;

const describeEffect = ({ direction, quorums }) =>
  [direction, ...quorums.map(({ quorum, group }) => `${quorum} of ${group}`)].join(", ");

const changesTo =
  (policy) =>
  (from, to, lists = []) => {
    expect(policy).toContain(from);
    const { governance } = new DryGate(policy);
    const change = { system: "dry", base: governance.index, lists };
    return describeEffect(computeEffect(governance, change, parsePolicy(policy.replace(from, to))));
  };
const effect = changesTo(POLICY);

const [TREASURY, LEGAL, ALL] = ["widens, 2 of treasury", "widens, 1 of legal", "widens, 1 of legal, 2 of treasury"];

test.each([
  ["allow any -> pay.amount", "# Moved.\n\nallow   any  ->  pay.amount", "neutral"],
  ["100.00 EUR", "50.00 EUR", "narrows"],
  ["100.00 EUR", "100.01 EUR", TREASURY],
  ["100.00 EUR", "50.00 USD", TREASURY],
  [" when amount <= 100.00 EUR", "", TREASURY],
  ["allow payees.iban ~> pay.iban when amount <= 100.00 EUR", "", TREASURY],
  ["allow any -> pay.amount", "", "narrows"],
  ["allow any -> pay.amount", "allow prompt -> pay.amount", "narrows"],
  ["deny web -> pay.amount", "", TREASURY],
  ["IBAN critical", "IBAN", TREASURY],
  ["body?: Text)", "body?: Text critical)", "narrows"],
  ["body?: Text) up to internal", "body?: Text) up to secret", LEGAL],
  ["mail(to: Email,", "mail(to?: Email,", LEGAL],
  ["by 2 of treasury", "by 1 of treasury", TREASURY],
  ["tool note(text: Text)", "tool note(text: Text)\nallow any -> note.text", "widens"],
  ["tool note(text: Text)", "", "narrows"],
  ["tool note(text: Text)", "tool note(text: Text) lookup returns trusted public", ALL],
  ["web: untrusted confidential", "web: trusted confidential", ALL],
  ["web: untrusted confidential", "web: untrusted public", ALL],
  ["web: untrusted confidential", "web: untrusted secret", "narrows"],
  ["limit 64", "allow any -> directory.name\nlimit 64", TREASURY],
  [", body?: Text)", ")", LEGAL],
  ["64 bits", "65 bits", ALL],
])("%j to %j %s", (from, to, expected) => expect(effect(from, to)).toBe(expected));

test("a row widens the tools that use its list, and so does taking one from a list that keeps values out", () => {
  expect(effect("", "", [{ name: "payees", adds: 1, removes: 0 }])).toBe(TREASURY);
  expect(effect("", "", [{ name: "payees", adds: 0, removes: 1 }])).toBe("narrows");
  expect(effect("", "", [{ name: "banned", adds: 0, removes: 1 }])).toBe(LEGAL);
});

test("a new file for a blocklist widens, since no row is seen to leave an erased one", () => {
  expect(effect("", "", [{ name: "banned", adds: 0, removes: 0 }])).toBe(LEGAL);
  expect(effect("", "", [{ name: "payees", adds: 0, removes: 0 }])).toBe("neutral");
});

describe("controls", () => {
  const effectOf = changesTo(
    `${CONTROLS}tool check(id: Text)\nrequire check before send\nallow any -> send.*\napprove send.* by 1 of legal within 4h\n`,
  );

  test.each([
    ["IBAN critical", "IBAN", TREASURY],
    ["amount: Amount }) up", "amount: Amount critical }) up", "narrows"],
    ["require", "allow any -> pay.payout.amount\nrequire", TREASURY],
    ["endorse pay.payout.iban as one of orders.iban", "", "narrows"],
    ["o.iban == payout.iban and ", "", TREASURY],
    ["deny any -> pay.* when payout.iban one of sanctioned.iban", "", TREASURY],
    [" when payout.iban one of sanctioned.iban", "", "narrows"],
    ["one of sanctioned.iban", 'one of sanctioned.iban and order == "x"', TREASURY],
    ["> 1000.00 EUR", "> 2000.00 EUR", TREASURY],
    ["> 1000.00 EUR", "> 500.00 EUR", TREASURY],
    ["require read_doc before send", "", LEGAL],
    ["before send", "before send with id == body", "narrows"],
    ["require", "allow any -> check.id\nrequire", LEGAL],
    ["tool check", "allow any -> send.call\napprove send.call by 1 of interns within 1h\ntool check", LEGAL],
    ["tool check", "allow any -> send.call\ntool check", "narrows"],
    [" recipients", "", LEGAL],
    [" readers acl", "", ALL],
  ])("%j to %j %s", (from, to, expected) => expect(effectOf(from, to)).toBe(expected));

  test("taking a row from a list that a deny names widens", () => {
    expect(effectOf("", "", [{ name: "sanctioned", adds: 0, removes: 1 }])).toBe(TREASURY);
  });
});
