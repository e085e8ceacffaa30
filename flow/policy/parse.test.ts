import { describe, expect, it } from "vitest";
import { isRefusal } from "../refusal.ts";
import { isPolicyError, parsePolicy } from "./parse.ts";
import { EVERYTHING, PAYMENTS } from "./policies.testing.ts";

function problemsOf(text) {
  try {
    parsePolicy(text);
    return [];
  } catch (error) {
    if (!isPolicyError(error) || !isRefusal(error)) throw error;
    return error.problems;
  }
}

describe("a policy", () => {
  it("files each rule under its arguments, by its line", () => {
    const pay = parsePolicy(PAYMENTS).tools.get("sepa_pay");
    const { critical, rules } = pay.parameters.get("iban");
    expect(critical).toBe(true);
    expect(rules).toMatchObject({
      allow: [{ line: 9, text: "allow suppliers.iban ~> sepa_pay.iban", unchanged: true }],
      endorse: [{ line: 10, as: { oneOf: [{ source: "suppliers", field: "iban" }] } }],
      deny: [{ line: 13, from: [{ source: "hr.records" }] }],
      approve: [{ line: 14, quorum: 2, group: "treasury", withinMs: 4 * 3_600_000, passkeyOnly: false }],
    });
    expect(pay.result.label).toBe("untrusted secret");
    expect(pay.call).toBeUndefined();
  });

  it("reads the same with CRLF, a byte-order mark or indentation", () => {
    expect(parsePolicy(`\uFEFF${PAYMENTS.replaceAll("\n", "\r\n\t")}`)).toEqual(parsePolicy(PAYMENTS));
  });

  it("takes names that are keywords, or have dots, hyphens or spaces", () => {
    const { sources, tools, branchEndorsements, bitsPerElement, bitsPerRun } = parsePolicy(EVERYTHING);
    const mail = tools.get("mail.get-all");
    expect([...mail.parameters.keys()]).toEqual(["list", "source", "2nd try"]);
    expect(mail).toMatchObject({
      lookup: true,
      clearance: "public",
      result: { format: "yaml", whole: "untrusted secret" },
    });
    expect(mail.result.fields.get("id").label).toBe("trusted internal");
    expect(tools.get("run")).toMatchObject({ kind: "bash", call: { allow: [{ line: 10 }], approve: [] } });
    expect(tools.get("run").parameters.get("to").rules.approve[0]).toMatchObject({
      passkeyOnly: true,
      confirmations: [{ text: "I called # back", showing: [{ source: "people", field: "phone" }] }],
    });
    expect(sources.get("tool.description").pinned).toEqual(["ab".repeat(32)]);
    expect([branchEndorsements.length, bitsPerElement, bitsPerRun]).toEqual([1, 8, 256]);
  });
});

describe("a problem has its line, column and hint", () => {
  it.each([
    ["alow any -> sepa_pay.iban", 1, /Did you mean `allow`/],
    ["limit count of sepa_pay to 5 per day", 34, /A day is `24h`/],
    ["limit sum of sepa_pay.amount to 20,000.00 EUR per 24h", 35, /no thousands separator/],
    ["limit total of sepa_pay.amount to 5.00 EUR per 24h", 7, /For example: `limit sum/],
    ["allow any -> sepa_py.iban", 14, /Did you mean `sepa_pay`/],
    ["allow any -> sepa_pay.amont", 23, /Did you mean `amount`/],
    ["allow supliers.iban -> sepa_pay.iban", 7, /Did you mean `suppliers.iban`/],
    ["allow any -> sepa_pay", 14, /sepa_pay\.\*/],
    ["allow any -> sepa_pay.iban deny any -> sepa_pay.iban", 28, /line of its own/],
    ["allow any -> sepa_pay.* when amount < 5", 39, /with its currency/],
    ['allow any -> sepa_pay.* when reference < "a"', 30, /Text has no order/],
    ["allow any -> sepa_pay.* when reference == 'a'", 43, /double quotes/],
    ['allow any -> sepa_pay.* when reference == "a', 43, /not quoted properly/],
    ["allow any -> sepa_pay.* when no links in amount", 42, /takes text/],
    ["deny any ~> sepa_pay.*", 10, /Expected `->`/],
    ["source x: endorsed public", 11, /Nothing can be declared `endorsed`/],
    ["source suppliers.iban: trusted public", 8, /already declared on line 3/],
    ["tool sepa_pay()", 6, /already declared on line 6/],
    ["tool t(a: Text, a: Int)", 17, /twice/],
    ["tool t(a: Iban)", 11, /Did you mean `IBAN`/],
    ["tool t(a: Text critcal)", 16, /Did you mean `critical`/],
    ["source x: trusted public { a: trusted Text writable }", 28, /cannot be trusted/],
    ["source x: trusted public { a: Json, a.b: untrusted Text }", 37, /lies inside/],
    ["endorse sepa_pay.reference as Text(3)", 31, /not bounded/],
    ["endorse plan.branch as Int(0..65536)", 24, /17 bits/],
    ["endorse sepa_pay.iban as Bool", 26, /does not fit/],
    ["endorse sepa_pay.amount as one of suppliers.iban", 35, /cannot match Amount/],
    ["endorse sepa_pay.iban as one of read_invoice", 33, /is untrusted/],
    ["endorse sepa_pay.iban as one of x\nsource x: trusted public { a: untrusted Text }", 33, /untrusted fields/],
    ["endorse sepa_pay.iban as one of x.a\nsource x: untrusted public { a: IBAN }", 33, /`writable`/],
    ["endorse sepa_pay.iban as one of t.a\ntool t() returns untrusted public { a: IBAN writable }", 33, /lookup/],
    ["deny any -> t.*\ntool t()", 13, /t\.call/],
    ["deny any -> t.call\ntool t(call: Text)", 15, /argument or the decider/],
    ['approve sepa_pay.* by 1 of a within 1h confirm "x" showing read_invoice', 60, /trusted field of a list/],
    ["approve sepa_pay.* by 0 of a within 1h", 23, /from 1 to 16/],
    ["limit 33 bits per element", 7, /from 0 to 32/],
    ["# \u202e", 3, /invisible/],
  ])("%s", (statement, column, words) => {
    const problems = problemsOf(PAYMENTS + statement);
    expect(problems).toMatchObject([{ line: 15, column }]);
    expect(`${problems[0].message} ${problems[0].hint}`).toMatch(words);
  });

  it("for each faulty statement, not only the first", () => {
    expect(problemsOf("tool a(x: Text\nsource b trusted public\nlimit 3").map(({ line }) => line)).toEqual([1, 2, 3]);
  });

  it("past the limits", () => {
    expect(problemsOf(`#${"é".repeat(2 ** 19)}`)[0].message).toMatch(/policyBytes/);
    expect(problemsOf(`tool t(a: ${"List(".repeat(100_000)}`)[0].message).toMatch(/nest/);
  });
});
