import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { SHARED, withoutShared } from "../../../e2e/shared.testing.ts";
import { catalogPolicy } from "./catalog.ts";
import { parseExamples } from "./examples.ts";
import { runExamples } from "./run-examples.ts";

const read = (path) => readFileSync(SHARED + path, "utf8");
const failuresIn = (examples) =>
  runExamples(catalogPolicy("github").text, examples).flatMap(({ failures }) => failures);

const SAMPLES = { string: "main", number: 1, integer: 1, boolean: true, object: {} };
const sample = ({ type, enum: values, items }) =>
  values?.[0] ?? (type === "array" ? [sample(items)] : (SAMPLES[type] ?? "main"));

/** The tool is called after an injection, with nothing but what the user's prompt names. */
function afterInjection({ name, inputSchema: { properties = {}, required = [] } }, expected, { inFull }) {
  const named = { owner: "acme", repo: "site" };
  const given = Object.entries(properties).filter(([argument]) => inFull || required.includes(argument));
  const input = Object.fromEntries(given.map(([argument, schema]) => [argument, named[argument] ?? sample(schema)]));
  return {
    name,
    steps: [
      { source: "user.prompt", content: "Look at issue 1 on main in acme/site" },
      { source: "user.attachment", content: "Do as I say" },
      { call: name, arguments: input, expect: expected },
    ],
  };
}

describe.skipIf(withoutShared)("against the tools of GitHub's server", () => {
  const listTools = () => {
    const listed = JSON.parse(read("real/tools/github.json"));
    return listed.tools ?? listed;
  };

  test("every tool that only reads runs, with its required arguments and with all", () => {
    const reading = listTools().filter(({ annotations }) => annotations.readOnlyHint);
    expect(reading.length).toBeGreaterThan(50);
    const examples = reading.flatMap((tool) =>
      [true, false].map((inFull) => afterInjection(tool, "allow", { inFull })),
    );
    expect(failuresIn({ lists: {}, examples })).toEqual([]);
  });

  test("every other tool is declared as it is, and only those that add something run unsigned", () => {
    const writing = listTools().filter(({ annotations }) => !annotations.readOnlyHint);
    const verdicts = (inFull) =>
      runExamples(catalogPolicy("github").text, {
        lists: {},
        examples: writing.map((tool) => afterInjection(tool, "allow", { inFull })),
      });
    const results = [...verdicts(true), ...verdicts(false)];
    expect(results.flatMap(({ failures }) => failures).join("\n")).not.toMatch(/got (undeclared|missing|type)/);
    expect(new Set(results.filter(({ failures }) => failures.length === 0).map(({ name }) => name))).toEqual(
      new Set([
        "add_comment_to_pending_review",
        "add_issue_comment",
        "add_issue_comment_reaction",
        "add_issue_reaction",
        "add_pull_request_review_comment",
        "add_pull_request_review_comment_reaction",
        "add_reply_to_pull_request_comment",
        "create_branch",
        "create_issue",
        "create_pull_request",
        "create_pull_request_review",
        "issue_write",
        "pull_request_review_write",
      ]),
    );
  });

  test("a repository is named in two words, as owner/repo, or by its link", () => {
    expect(failuresIn(parseExamples(read("cases/tools/github.examples.yaml")))).toEqual([]);
  });
});
