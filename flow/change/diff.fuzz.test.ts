import { expect, test } from "vitest";
import { attempt, fuzz, mangled } from "../../e2e/fuzz.testing.ts";
import { diffBetween, patched, readDiff } from "./diff.ts";
import { capabilitiesIn } from "./front-matter.ts";

const BEFORE = new Map([
  ["prompts/tone.md", "Be brief.\nBe kind.\nBe true.\n"],
  ["skills/old.md", "Old"],
]);
const AFTER = new Map([
  ["prompts/tone.md", "Be brief.\nBe clear.\nBe true.\n"],
  ["skills/new.md", "New\r\n"],
]);
const FROM_GIT = `diff --git a/prompts/tone.md b/prompts/tone.md
index 3b18e51..a042389 100644
--- "a/prompts/tone.md"\t2026-10-01
+++ b/prompts/tone.md
@@ -2,2 +2 @@ Be brief.
-Be kind.
 Be true.
`;

test("a diff is applied or refused", () =>
  fuzz(mangled(diffBetween(BEFORE, AFTER), FROM_GIT), (text) => patched(BEFORE, readDiff(text))));

test("any front matter is read, or called unclear", () =>
  fuzz(mangled("---\ntools: Read, Bash(git:*)\nrights: [plan]\nhooks: { a: 1 }\n---\nText\n"), capabilitiesIn));

test("a long hunk that nearly fits everywhere is not searched for without end", async () => {
  const tree = new Map([["prompts/a.md", "a\n".repeat(400_000)]]);
  const diff = `--- a/prompts/a.md\n+++ b/prompts/a.md\n@@ -1,200001 +1,200000 @@\n${" a\n".repeat(200_000)}-x\n`;
  expect(await attempt(() => patched(tree, readDiff(diff)))).toMatchObject({ isTaken: false });
});
