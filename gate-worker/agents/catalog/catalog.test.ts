import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parsePolicy } from "../../../flow/policy/parse.ts";
import { catalogNames, catalogPolicy } from "./catalog.ts";
import { examplesPathFor, parseExamples } from "./examples.ts";
import { runExamples } from "./run-examples.ts";

const run = (policy, examples) => runExamples(policy, parseExamples(examples));
const examplesOf = (name) => readFileSync(examplesPathFor(catalogPolicy(name).path), "utf8");

it.each(catalogNames())("%s gives its examples their verdicts", (name) => {
  const results = run(catalogPolicy(name).text, examplesOf(name));
  expect(results.filter(({ failures }) => failures.length > 0)).toEqual([]);
});

it("says which verdict of an example a change to the policy alters", () => {
  const loosened = catalogPolicy("payments").text.replace("5000.00 EUR", "6000.00 EUR");
  const failures = run(loosened, examplesOf("payments")).flatMap((result) => result.failures);
  expect(failures).toEqual([expect.stringMatching(/^Step 2, sepa_pay: expected condition, got allow/)]);
});

it("refuses an example that would pass only because a name is misspelt", () => {
  const examples = "examples: [{ name: x, steps: [{ call: sepa_py, expect: block }] }]";
  expect(() => run(catalogPolicy("payments").text, examples)).toThrow(/does not declare sepa_py/);
});

it("runs the manual's policies and example", () => {
  const manual = readFileSync(new URL("../../../docs/policy-language.md", import.meta.url), "utf8");
  const blocks = (language) =>
    [...manual.matchAll(new RegExp(`\`\`\`${language}\n([^\`]+)`, "g"))].map(([, text]) => text);
  for (const text of blocks("flow")) parsePolicy(text);
  expect(run(blocks("flow")[0], blocks("yaml")[0])).toMatchObject([{ failures: [] }]);
});
