import { expect, test } from "vitest";
import { agentUnder, replayOf } from "./agent.testing.ts";
import { parsePolicy } from "./policy/parse.ts";
import { KEYWORDS } from "./policy/syntax/tokens.ts";
import { FIRST_RULES, KNOWN_RULES, newestRules } from "./rules.ts";

test("every keyword of the grammar is listed for the newest rules, and each version keeps the earlier ones", () => {
  expect(newestRules().keywords.toSorted()).toEqual(KEYWORDS.toSorted());
  for (const [at, { keywords }] of KNOWN_RULES.entries()) {
    expect(keywords).toEqual(expect.arrayContaining(KNOWN_RULES[at - 1]?.keywords ?? []));
  }
});

test("before a word was a keyword, it started no statement and is a plain name", () => {
  const text = 'source limit: trusted public\ntool t(x: Text)\ndeny\nlimit\n-> t.x\nallow any -> t.x when x in ["a"]';
  const earlier = { ...FIRST_RULES, keywords: FIRST_RULES.keywords.filter((word) => word !== "limit") };
  expect(parsePolicy(text, earlier).sources.has("limit")).toBe(true);
  expect(parsePolicy("limit 8 bits per run").bitsPerRun).toBe(8);
  expect(() => parsePolicy("limit 8 bits per run", earlier)).toThrow("limit");
});

test.each(KNOWN_RULES)("a log under version $version decides by it, and replays", (rules) => {
  const agent = agentUnder("tool t(x: Text)\nallow any -> t.x", { rules });
  const call = agent.call("t", { x: "a" });
  expect([call.rules, call.examiner !== undefined]).toEqual([rules.version, rules.namesExaminer]);
  expect(replayOf(agent.gate).divergences).toEqual([]);
});
