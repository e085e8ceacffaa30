import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { CHECKOUT, INSTALLED_IN, PACKAGE } from "./installed.testing.ts";

const json = (path) => JSON.parse(readFileSync(path, "utf8"));

test("the lock file names no registry", () => {
  expect(Object.values(json(join(CHECKOUT, "package-lock.json")).packages).filter(({ resolved }) => resolved)).toEqual(
    [],
  );
});

const withoutInstall = INSTALLED_IN === undefined && !process.env.CI;
if (withoutInstall) console.warn("Skipped: the tests of the installed package, since INSTALLED_IN is not set.");

/** Each `@ts-expect-error` fails where a type has decayed to `any`. */
const SDK_USER = `import { Blocked, connect, type Decision, GateError, govern, type Run } from "flowledger/sdk";
export function wrap() {
  const agent = govern({ add: async ({ a }: { a: number }) => a + 1 }, { prompt: "Add" });
  // @ts-expect-error
  void agent.tools.subtract;
  return agent.tools.add({ a: 1 }) satisfies Promise<number>;
}
// @ts-expect-error
export const verdict: Decision["verdict"] = "maybe";
// @ts-expect-error
export const run: Run = {};
console.log([Blocked, connect, GateError, govern].map((each) => typeof each).join());`;

const PLANS_USER = `import { type PlannerOptions, planner } from "flowledger/plans";
// @ts-expect-error
export const model: PlannerOptions["model"] = 7;
console.log(typeof planner);`;

/** Compiles a strict TypeScript program in `folder`, and runs it. */
async function compileAndRun(folder, source, compilerOptions) {
  const strict = { strict: true, module: "nodenext", target: "es2023", lib: ["es2023"], types: ["node"] };
  const typeRoots = [join(CHECKOUT, "node_modules/@types")];
  const config = { files: ["user.mts"], compilerOptions: { ...strict, typeRoots, ...compilerOptions } };
  writeFileSync(join(folder, "user.mts"), source);
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
  const node = (script) =>
    promisify(execFile)(process.execPath, [script], { cwd: folder }).catch((failed) =>
      expect.fail(failed.stdout + failed.stderr),
    );
  await node(join(CHECKOUT, "node_modules/typescript/bin/tsc"));
  return node("user.mjs");
}

function folderIn(parent) {
  const folder = mkdtempSync(join(parent, "user-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe.skipIf(withoutInstall)("the installed package", () => {
  test("holds no copy of a library in the command, so an update of one takes effect", () => {
    const command = join(PACKAGE, "dist", "command");
    const scripts = readdirSync(command, { recursive: true }).filter((file) => file.endsWith(".js"));
    // esbuild names each source file in a comment above its code.
    const sources = scripts.flatMap((file) => readFileSync(join(command, file), "utf8").match(/^\/\/ \S+$/gm) ?? []);
    expect(sources).toContain("// cli/main.ts");
    expect(sources.filter((source) => source.includes("node_modules"))).toEqual([]);
    // Next puts links there to the packages that it does not bundle, and `npm pack` leaves links out.
    expect(existsSync(join(CHECKOUT, ".next/node_modules"))).toBe(false);
  });

  test("gives flowledger/sdk with its types, without the `ai` package", async () => {
    expect(existsSync(join(INSTALLED_IN, "node_modules/ai"))).toBe(false);
    const output = await compileAndRun(folderIn(INSTALLED_IN), SDK_USER, { skipDefaultLibCheck: true });
    expect(output).toEqual({ stdout: "function,function,function,function\n", stderr: "" });
  });

  test("gives flowledger/plans with its types, beside the `ai` package", async () => {
    // A copy, so that the other tests go on without `ai`. It finds its dependencies in the folder above.
    const folder = folderIn(INSTALLED_IN);
    for (const part of ["package.json", "dist/sdk", "dist/flow"])
      await cp(join(PACKAGE, part), join(folder, "node_modules/flowledger", part), { recursive: true });
    symlinkSync(join(CHECKOUT, "node_modules/ai"), join(folder, "node_modules/ai"));
    expect((await compileAndRun(folder, PLANS_USER, { skipLibCheck: true })).stdout).toBe("function\n");
  });
});
