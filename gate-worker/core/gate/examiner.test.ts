import { hash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { EXAMINER, EXAMINING_LIBRARIES, identifyExaminer } from "./examiner.ts";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** What else `examine` imports is the state of a run, which the rules' version covers. */
const READS_CONTENT = /^flow\/(examine\/|content\/|types\/|policy\/(condition|term)\.ts|json\.ts)/;
/** SHA-256 and our own schemas mean the same in every version of these. */
const WITHOUT_OPINION = /^(@noble\/hashes|zod)\b/;

let files;
beforeAll(async () => {
  const entryPoints = ["flow/examine/examine.ts", "flow/content/list.ts"];
  const options = { absWorkingDir: ROOT, outdir: "unused", packages: "external", format: "esm" };
  const { metafile } = await build({ ...options, entryPoints, bundle: true, write: false, metafile: true });
  files = Object.entries(metafile.inputs).filter(([path]) => READS_CONTENT.test(path));
});

test("the pinned digest is that of the code that examines content (renew it with -u)", async () => {
  const paths = files.map(([path]) => path).sort();
  expect(paths).toContain("flow/types/iban.ts");
  const code = paths.map((path) => readFileSync(join(ROOT, path), "utf8").replaceAll("\r\n", "\n")).join("\0");
  await expect(
    `// After a change to the code that examines content, run: npx vitest run examiner.test -u
export const EXAMINING_CODE = "${hash("sha256", code).slice(0, 16)}";
`,
  ).toMatchFileSnapshot("./examining-code.ts");
});

test("every library that this code imports is part of the examiner", () => {
  const imported = files.flatMap(([, { imports }]) => imports.filter(({ external }) => external));
  const libraries = imported.map(({ path }) => path).filter((path) => !/^\./.test(path) && !WITHOUT_OPINION.test(path));
  expect([...new Set(libraries)].sort()).toEqual(EXAMINING_LIBRARIES);
  const { version } = JSON.parse(readFileSync(join(ROOT, "node_modules/tlds/package.json"), "utf8"));
  expect(EXAMINER.parts.tlds).toBe(version);
});

test("an update of a library, or of one that it depends on, makes another examiner", () => {
  const folder = mkdtempSync(join(tmpdir(), "flowledger-examiner-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  function nameAfter(path, manifest) {
    mkdirSync(join(folder, "node_modules", path), { recursive: true });
    writeFileSync(join(folder, "node_modules", path, "package.json"), JSON.stringify(manifest));
    return () => identifyExaminer(join(folder, "node_modules/flowledger/dist/main.js")).name;
  }
  for (const library of EXAMINING_LIBRARIES) nameAfter(library, { version: "1.0.0" });
  nameAfter("linkify-it", { version: "1.0.0", dependencies: { "uc.micro": "*" } });
  const first = nameAfter("uc.micro", { version: "1.0.0" })();

  expect(nameAfter("hono", { version: "2.0.0" })()).toBe(first);
  const later = ["tlds", "uc.micro", "flowledger/node_modules/ibantools"].map((path) =>
    nameAfter(path, { version: "1.0.1" })(),
  );
  expect(new Set([first, ...later]).size).toBe(4);
});
