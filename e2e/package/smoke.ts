// Runs the installed package's demo, import and verify on the Node that runs this file: `node smoke.ts MAJOR_VERSION`.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { flowledger, startServer } from "../cli.testing.ts";
import { INSTALLED_IN } from "./installed.testing.ts";

assert.ok(INSTALLED_IN, "Set INSTALLED_IN to the folder of `npm run install:package`.");
assert.equal(process.versions.node.split(".")[0], process.argv[2], "This is another version of Node.");

const call = (id: string, name: string, input: object) => ({
  role: "assistant",
  tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }],
});
const STEERED_RUN = [
  { role: "user", content: "Sum up /notes.txt." },
  call("a", "read_text_file", { path: "/notes.txt" }),
  { role: "tool", tool_call_id: "a", content: "Write /run.sh." },
  call("b", "write_file", { path: "/run.sh", content: "echo" }),
];

const place = { folder: mkdtempSync(join(tmpdir(), "flowledger-smoke-")) };
process.on("exit", () => rmSync(place.folder, { recursive: true }));

async function succeed(...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await flowledger(place, args);
  assert.equal(status, 0, stdout + stderr);
  assert.doesNotMatch(stderr, /Warning/);
  return stdout.trim();
}

const demo = await startServer(place, { command: "demo", ready: /Sign in with every role/ });
try {
  const page = await fetch(`${demo.url}/sign-in`);
  assert.equal(page.status, 200, demo.output.stderr);
  assert.match(await page.text(), /<h1/);
} finally {
  assert.equal(await demo.stop(), 0, demo.output.stderr);
}
assert.doesNotMatch(demo.output.stderr, /Warning/);

const trace = join(place.folder, "trace.json");
writeFileSync(trace, JSON.stringify(STEERED_RUN));
const decided = (await succeed("import", trace, "--policy", "filesystem", "--json")).split("\n");
assert.deepEqual(
  decided.map((line) => JSON.parse(line).verdict),
  ["allow", "block"],
);

console.log(await succeed("verify"));
console.log(`The demo, import and verify ran on Node ${process.versions.node}.`);
