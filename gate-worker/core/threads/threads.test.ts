import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { describeProblem } from "../api/problem.ts";
import { Threads } from "./threads.ts";

const folder = mkdtempSync(join(tmpdir(), "flowledger-threads-"));
afterAll(() => rmSync(folder, { recursive: true }));

const program = pathToFileURL(join(folder, "thread.mjs"));
writeFileSync(
  program,
  `export default ({ job }) => {
    if (job.kind === "dies") process.exit(1);
    if (job.kind === "throws") throw new Error("secret content");
    while (job.kind === "hangs");
    if (job.gate) Atomics.wait(job.gate, 0, 0);
    return job.kind;
  };`,
);

test.each([
  ["dies", "failed", 60_000],
  ["throws", "failed", 60_000],
  ["hangs", "took more than 0.2 seconds", 200],
])("a thread that %s refuses its job, and another takes the next", async (kind, cause, patienceMs) => {
  const options = { program, count: 2, patienceMs };
  const threads = new Threads(options);
  expect(await threads.run({ kind }, { key: "a" }).catch(describeProblem)).toEqual({
    status: 503,
    code: "unavailable",
    detail: `Examining the content ${cause}, so it was not recorded.`,
  });
  options.patienceMs = 60_000;
  expect(await threads.run({ kind: "works" }, { key: "a" })).toBe("works");
});

test("one key never has all threads, so another does not wait for its backlog", async () => {
  const threads = new Threads({ program, count: 2, patienceMs: 60_000 });
  const gate = new Int32Array(new SharedArrayBuffer(4));
  const backlog = [1, 2, 3].map(() => threads.run({ kind: "slow", gate }, { key: "busy" }));
  expect(await threads.run({ kind: "quick" }, { key: "quiet" })).toBe("quick");
  Atomics.store(gate, 0, 1);
  Atomics.notify(gate, 0);
  expect(await Promise.all(backlog)).toEqual(["slow", "slow", "slow"]);
});
