import { posix, win32 } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyRestored } from "../../gate-worker/change/applier.ts";
import { diffBetween, patched, readDiff } from "./diff.ts";
import { objectionToPaths } from "./proposal-gate.ts";
import { FOLDERS } from "./tree.ts";

const SEEDED = { seed: 8, numRuns: 5000 };

const name = fc.constantFrom(
  ...FOLDERS,
  "prompts",
  "Prompts",
  "base.md",
  "BASE.md",
  "base.md.",
  "x.md",
  "a",
  "..",
  ".",
  "",
  " ",
  "C:",
  "~",
  ".git",
  "é",
  "%2e%2e",
);
const path = fc
  .tuple(
    fc.constantFrom(...FOLDERS, "", ".."),
    fc.array(fc.tuple(fc.constantFrom("/", "/", "/", "\\"), name), { maxLength: 4 }),
  )
  .map(([first, rest]) => first + rest.flat().join(""));
const ruleFor = (to, folders = undefined) =>
  objectionToPaths({ files: [{ to }], special: undefined }, [], folders)?.rule;

test("a path that passes lies inside one of the five folders, on any system, and has no other spelling", () => {
  let passed = 0;
  const property = fc.property(path, (candidate) => {
    if (ruleFor(candidate)) return;
    passed++;
    expect(posix.normalize(candidate)).toBe(candidate);
    expect(win32.resolve("C:\\tree", candidate)).toBe(`C:\\tree\\${candidate.replaceAll("/", "\\")}`);
    expect(FOLDERS).toContain(candidate.split("/")[0]);
    expect(applyRestored(new Map(), new Map([[candidate, "x"]])).rule).not.toBe("outside-surface");
  });
  fc.assert(property, SEEDED);
  expect(passed).toBeGreaterThan(100);
});

test("whatever resolves to the base prompt is refused under its own rule, however wide the surface", () => {
  const noise = fc
    .array(fc.constantFrom("./", "x/../", "/", "skills\\..\\"), { maxLength: 3 })
    .map((parts) => parts.join(""));
  const property = fc.property(
    noise,
    fc.mixedCase(fc.constant("prompts")),
    noise,
    fc.mixedCase(fc.constant("base.md")),
    (a, folder, b, file) => {
      const candidate = `./${a}${folder}/${b}${file}`;
      expect(win32.resolve("C:\\tree", candidate).toLowerCase()).toBe("c:\\tree\\prompts\\base.md");
      expect(ruleFor(candidate)).toBe("base-prompt");
      expect(ruleFor(`${folder}/${file}`, [...FOLDERS, folder])).toBe("base-prompt");
    },
  );
  fc.assert(property, SEEDED);
});

test("the diff between two trees turns the first into the second, byte for byte", () => {
  const text = fc
    .array(fc.constantFrom("a\n", "b\n", "a\r\n", "\n", "-- c\n", "\uFEFF", "d"), { maxLength: 8 })
    .map((parts) => parts.join(""));
  const tree = fc
    .dictionary(fc.constantFrom("skills/a", "skills/b"), text)
    .map((files) => new Map(Object.entries(files)));
  const property = fc.property(tree, tree, (before, after) => {
    const diff = diffBetween(before, after);
    expect(diff === "" ? before : patched(before, readDiff(diff))).toEqual(after);
  });
  fc.assert(property, SEEDED);
});
