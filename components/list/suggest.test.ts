import { expect, test } from "vitest";
import { suggest } from "./suggest.ts";

const valuesOf = (...names) => names.map((name) => ({ value: name, label: name }));
const COMPLETIONS = [
  { field: "verdict", title: "Verdict", values: valuesOf("allow", "block") },
  { field: "tool", title: "Tool", values: valuesOf("read_invoice", "sepa_pay") },
  { field: "principal", title: "Principal", values: valuesOf("Ada Roth") },
];

/** `|` is the caret, before and after. */
const completed = (typed) =>
  suggest(typed.replace("|", ""), typed.indexOf("|"), COMPLETIONS).map(
    ({ text, caret }) => `${text.slice(0, caret)}|${text.slice(caret)}`,
  );

test.each([
  ["|", ["verdict:|", "tool:|", "principal:|"]],
  ["ver|", ["verdict:|"]],
  ["Verdict:B|", ["verdict:block |"]],
  ["-tool:sep|", ["-tool:sepa_pay |"]],
  ["tool:sepa_pay,re|", ["tool:sepa_pay,read_invoice |"]],
  ["sepa|", ["tool:sepa_pay |"]],
  ['principal:"Ada R|', ['principal:"Ada Roth" |']],
  ["tool:s| verdict:allow", ["tool:sepa_pay |verdict:allow"]],
  ["to| verdict:allow", ["tool:| verdict:allow"]],
  ["colour:|", []],
])("%s completes to %j", (typed, expected) => {
  expect(completed(typed)).toEqual(expected);
});
