import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { commandNames } from "../cli/command-files.ts";
import { parsePolicy } from "../flow/policy/parse.ts";
import { blocksOf, callsOf, codeOf, MANUAL, PAGES, textOf } from "./manual.testing.ts";
import { CHECKOUT as ROOT } from "./package/installed.testing.ts";
import { usageErrorOf } from "./usage.testing.ts";

const { scripts } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

const found = (page, pattern) => [...textOf(page).matchAll(pattern)].map(([, match]) => match);

function callsOn(page, program) {
  const { lines, spans } = codeOf(page);
  const calls = (pieces, isWhole) =>
    pieces.flatMap((code) => callsOf(program, code)).map((words) => ({ words, isWhole }));
  return [...calls(lines, true), ...calls(spans, false)];
}

/** The id that GitHub gives a heading. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\d _-]/gu, "")
    .replaceAll(" ", "-");

const isPolicy = ({ language, text }) =>
  language === "flow" || (language === "" && /^(source|list|tool|allow) /.test(text));

describe.each(PAGES)("%s", (page) => {
  test("links only to files and headings that exist", () => {
    const isBroken = (link) => {
      const [file, anchor] = link.split("#");
      const target = file === "" ? page : join(dirname(page), file);
      if (!existsSync(join(ROOT, target))) return true;
      return (
        anchor !== undefined &&
        !found(target, /^#+ (.+)/gm)
          .map(anchorOf)
          .includes(anchor)
      );
    };
    expect(found(page, /\]\((?!https?:)([\w.#][^)]*)/g).filter(isBroken)).toEqual([]);
  });

  test("has only commands that the command's parser takes", () => {
    const faults = callsOn(page, "flowledger").flatMap(({ words, isWhole }) => {
      const error = usageErrorOf(words, { isWhole });
      return error === undefined ? [] : `flowledger ${words.join(" ")}: ${error}`;
    });
    expect(faults).toEqual([]);
  });

  test("has only scripts and benchmarks that exist", () => {
    const exists = ([script, , name = "NAME"]) =>
      script in scripts && (script !== "bench" || name === "NAME" || existsSync(join(ROOT, `bench/${name}.bench.ts`)));
    expect(callsOn(page, "npm run").filter(({ words }) => !exists(words))).toEqual([]);
  });

  test("has only policies that are valid", () => {
    for (const { text } of blocksOf(page).filter(isPolicy)) expect(() => parsePolicy(text), text).not.toThrow();
  });
});

test.each([
  ["flowledger verfy", "unknown command|too many arguments"],
  ["KEY=$(npx flowledger key create a --rights plan)", "--right"],
  ["flowledger invite --role owner | tee link", "The roles are"],
  ['flowledger hold place --reason "a # b" --rn RUN', "unknown option '--rn'"],
])("the check of commands catches %s", (line, message) => {
  expect(usageErrorOf(callsOf("flowledger", line)[0], { isWhole: true })).toMatch(new RegExp(message));
});

test("the manual shows every command, and the README leads to every page of it", () => {
  const shown = PAGES.flatMap((page) => callsOn(page, "flowledger")).map(({ words }) => words[0]);
  expect(commandNames().filter((name) => !shown.includes(name))).toEqual([]);
  expect(PAGES.flatMap(blocksOf).filter(isPolicy).length).toBeGreaterThan(5);
  expect(found("README.md", /\]\((docs\/[^)#]+\.md)/g)).toEqual(expect.arrayContaining(MANUAL));
});

test("each test that the guarantees name exists", () => {
  const tests = found("docs/guarantees.md", /`([^`]+\.(?:test|spec)\.ts)`/g);
  expect(tests.length).toBeGreaterThan(30);
  expect(tests.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});
