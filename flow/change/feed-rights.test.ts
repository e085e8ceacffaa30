import { expect, test } from "vitest";
import { parsePolicy } from "../policy/parse.ts";
import { FIRST_RULES } from "../rules.ts";
import { compareRows, findUnsigned } from "./compare-rows.ts";
import { findFeedTerms } from "./feed-rights.ts";
import { listWidenings } from "./widenings.ts";

const POLICY = `list payees: trusted internal { account: Text, name: Text, phone: Text }
tool pay(account: Text critical) up to secret
endorse pay.account as one of payees.account
`;
const rows = (text) => text.split(" ").map(([account, name, phone]) => ({ account, name, phone }));

/** Each row is three letters. Gives the list as it is before anyone signs. */
function load(statement, held, wanted) {
  const policy = parsePolicy(POLICY + statement);
  const terms = findFeedTerms(policy, policy.sources.get("payees"));
  const { edit } = findUnsigned(rows(held), compareRows(rows(held), rows(wanted)), terms);
  const now = [...rows(held).filter((_, place) => !edit.removed.has(place)), ...edit.added];
  return now.map((row) => Object.values(row).join("")).join(" ");
}

test.each([
  ["a removal is in force at once", "", "Aa1 Bb2", "Aa1", "Aa1"],
  ["a new account waits", "", "Aa1", "Aa1 Bb2", "Aa1"],
  ["a changed account waits, and the old one goes at once", "", "Aa1 Bb2", "Aa1 Cb2", "Aa1"],
  ["a changed phone number waits, and its account can still be paid", "", "Aa1", "Aa9", "Aa1"],
  ["another order or a repeated row is no change", "", "Aa1 Bb2", "Bb2 Aa1 Aa1", "Aa1 Bb2"],
  [
    "a removal from a list that a rule keeps out waits",
    "deny any -> pay.* when account one of payees.name",
    "Aa1 Bb2",
    "Aa1",
    "Aa1 Bb2",
  ],
  ["a column that it may change changes", "feed payees may change name", "Aa1 Bb2", "Ax1", "Bb2 Ax1"],
  ["but not with another one", "feed payees may remove rows and change name", "Aa1", "Ax9", "Aa1"],
  ["nor into a second row", "feed payees may change name, phone", "Aa1", "Ax1 Ay1", "Ax1"],
  ["rows are added where it may add", "feed payees may add rows", "Aa1", "Bb2", "Aa1 Bb2"],
  ["all is in force where it may add and remove", "feed payees may add rows and remove rows", "Aa1", "Aa9", "Aa9"],
  ["nothing is where it may only propose", "feed payees may only propose", "Aa1 Bb2", "Aa1", "Aa1 Bb2"],
])("%s", (_, statement, held, wanted, now) => {
  expect(load(statement, held, wanted)).toBe(now);
});

test("letting a feed do more widens, and is nothing that a key may propose", () => {
  const widenings = (before, after) => listWidenings(parsePolicy(POLICY + before), parsePolicy(POLICY + after));
  const freed = [{ what: "lets the feed of payees change more without a signature", kind: "approvers" }];
  expect(widenings("", "feed payees may change name")).toEqual(freed);
  expect(widenings("feed payees may only propose", "")).toEqual(freed);
  expect(widenings("", "feed payees may remove rows")).toEqual([]);
  expect(widenings("feed payees may add rows", "feed payees may only propose")).toEqual([]);
});

test.each([
  ["feed payes may add rows", /not a list.*payees/s],
  ["feed payees may change nmae", /no column `nmae`/],
  ["feed payees may", /`add rows`, `remove rows`/],
  ["feed payees may add rows\nfeed payees may remove rows", /has a `feed` already/],
])("%s is refused", (statement, message) => {
  expect(() => parsePolicy(POLICY + statement)).toThrow(message);
});

test("the first rules have no feeds, and the new words are still names", () => {
  expect(() => parsePolicy(`${POLICY}feed payees may add rows`, FIRST_RULES)).toThrow();
  const named = "source feed: trusted public\ntool add(rows: Int, change: Text)\nallow feed,\n  feed -> add.rows";
  expect(parsePolicy(named).rules.size).toBe(1);
});
