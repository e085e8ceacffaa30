import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

const NOT_OURS = /^(\.|node_modules$|dist$)/;

const TEST_FILES = readdirSync(import.meta.dirname, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !NOT_OURS.test(entry.name))
  .flatMap(({ name }) =>
    readdirSync(`${import.meta.dirname}/${name}`, { recursive: true }).map((file) => `${name}/${file}`),
  )
  .filter((file) => /\.test\.tsx?$/.test(file));

/** A mocked module, and a Next that runs in the test's own process, would stay behind for the next file. */
const leavesTraces = (file: string) =>
  /\b(vi\.mock|runServer)\(/.test(readFileSync(`${import.meta.dirname}/${file}`, "utf8"));

export default defineConfig({
  test: {
    // The default leaves one core idle, which on two cores is half of them.
    maxWorkers: "100%",
    // Tests start databases and servers; none of them asserts on time.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    setupFiles: "e2e/after-each-file.testing.ts",
    // Loading the product and compiling PGlite cost more than most files' tests, so files share a process.
    projects: [
      {
        extends: true,
        test: { name: "shared", isolate: false, include: TEST_FILES.filter((file) => !leavesTraces(file)) },
      },
      { extends: true, test: { name: "alone", include: TEST_FILES.filter(leavesTraces) } },
    ],
  },
});
