import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseEnv } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { EMBEDDED } from "../db/database.testing.ts";
import { flowledger } from "./cli.testing.ts";

const SERVER = fileURLToPath(new URL("mcp-server.testing.js", import.meta.url));

let place;
beforeAll(async () => {
  place = await EMBEDDED.place();
});
afterAll(() => place.destroy());

const init = (...args) => flowledger(undefined, ["init", "--data", place.folder, ...args], { cwd: place.folder });
const inFolder = (name) => join(place.folder, name);

test("drafts from an MCP server, and prints an env file with the client's entry and a sign-in link", async () => {
  const { status, stdout } = await init("tools", "--", process.execPath, SERVER);
  expect(status).toBe(0);
  expect(Object.keys(parseEnv(stdout)).sort()).toEqual(["FLOWLEDGER_KEY", "FLOWLEDGER_URL"]);
  expect(JSON.parse(/\{.*\}/.exec(stdout)[0]).args).toEqual([
    "flowledger",
    "mcp",
    "--system",
    "tools",
    "--",
    process.execPath,
    SERVER,
  ]);
  expect(stdout).toMatch(/\/invite\/\S+/);
  expect(readFileSync(inFolder("tools.flow"), "utf8")).toContain("\nsource tool.description: untrusted public\n");
  const { stdout: keys } = await flowledger(place, ["key", "list", "--json"]);
  expect(JSON.parse(keys).rights).toEqual(["attest:tool.description", "gate:tools"]);
});

test("leaves a policy that is there as it is", async () => {
  writeFileSync(inFolder("mine.flow"), "# Mine");
  writeFileSync(
    inFolder("trace.json"),
    JSON.stringify([{ role: "assistant", tool_calls: [{ id: "1", function: { name: "pay", arguments: "{}" } }] }]),
  );
  expect(await init("mine", "--traces", "trace.json")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("exists"),
  });
  expect(readFileSync(inFolder("mine.flow"), "utf8")).toBe("# Mine");
});

test("names a tool that has no schema, and drafts nothing", async () => {
  writeFileSync(inFolder("plain.mjs"), "export const tools = { pay() {} };");
  const { status, stderr } = await init("plain", "--tools", "plain.mjs");
  expect([status, existsSync(inFolder("plain.flow"))]).toEqual([2, false]);
  expect(stderr).toContain('"pay" has no inputSchema');
});
