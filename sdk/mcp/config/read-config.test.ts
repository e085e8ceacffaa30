// biome-ignore-all lint/suspicious/noTemplateCurlyInString: config files write variables so
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { readConfig } from "./read-config.ts";

const project = mkdtempSync(join(tmpdir(), "flowledger-config-"));
mkdirSync(join(project, ".vscode"));
afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(project, { recursive: true }));

function read(file) {
  const path = join(project, ".vscode", "mcp.json");
  writeFileSync(path, typeof file === "string" ? file : JSON.stringify(file));
  return readConfig(path).servers;
}

const files = { command: "npx", args: ["-y", "files"] };

test.each([
  ["Claude and Cursor", { mcpServers: { files }, globalShortcut: "" }],
  ["VS Code", { servers: { files: { type: "stdio", ...files } }, inputs: [] }],
  ["VS Code's settings", { mcp: { servers: { files } } }],
  ["Zed", { context_servers: { files } }],
  ["OpenCode", { mcp: { files: { type: "local", command: ["npx", "-y", "files"], enabled: true } } }],
  ["a plugin", { files }],
  ["a whole command line", { mcpServers: { files: { command: 'npx -y "files"', env: null } } }],
  [
    "an editor on Windows",
    '\uFEFF{\r\n // Mine\r\n "mcpServers": {"files": {"command": "npx", "args": ["-y", "files",],},},}',
  ],
  ["one who switched a server off", { mcpServers: { files, old: { disabled: true, url: "${UNSET}" } } }],
  [
    "one who added the proxy",
    { mcpServers: { files, gate: { command: "npx", args: ["flowledger", "mcp", "--config", "x"] } } },
  ],
])("the file of %s gives the same server", (_, file) => {
  expect(read(file)).toMatchObject([{ name: "files", command: ["npx", "-y", "files"] }]);
});

test("variables are filled in", () => {
  vi.stubEnv("TEST_KEY", "k$&");
  writeFileSync(join(project, ".env"), "FROM_FILE=1\nPORT=1");
  const local = {
    command: "~/bin/db",
    args: ["${workspaceFolder}", "${UNSET:-none}", 5432, "${PORT}"],
    env: { KEY: "${env:TEST_KEY}", PORT: 80, GONE: null },
    envFile: ".env",
    cwd: ".",
    disabledTools: ["drop"],
  };
  const remote = {
    type: "sse",
    serverUrl: "https://example.com/sse",
    headers: { Authorization: "Bearer ${TEST_KEY}" },
  };
  expect(read({ mcpServers: { "My DB (live)": local, remote } })).toMatchObject([
    {
      name: "My_DB_live",
      command: [join(homedir(), "bin/db"), project, "none", "5432", "80"],
      env: { FROM_FILE: "1", KEY: "k$&", PORT: "80", GONE: null },
      cwd: project,
      excludeTools: ["drop"],
    },
    { url: "https://example.com/sse", isSse: true, headers: { Authorization: "Bearer k$&" } },
  ]);
});

test.each([
  ['{"mcpServers": {"a": }}', /mcp\.json: It is not JSON: .* 1:22/],
  [{ theme: "dark" }, 'no "mcpServers"'],
  [{ mcpServers: {} }, "no server that is switched on"],
  [{ mcpServers: { a: {} } }, 'The server "a": It has neither'],
  [{ mcpServers: { a: { command: "x", args: "-y" } } }, "args: "],
  [{ mcpServers: { a: { url: "ws://example.com" } } }, "not http or https"],
  [{ mcpServers: { a: { command: "x", env: { A: "${UNSET}" } } } }, "${UNSET} is not set"],
  [{ servers: { a: { command: "x", env: { A: "${input:key}" } } } }, "${input:key} is asked for by the editor"],
  [{ mcpServers: { a: { command: "x", args: ["${FLOWLEDGER_KEY}"] } } }, "is not given to a server"],
  [{ mcpServers: { a: { command: "npx flowledger mcp -- x" } } }, "a proxy already"],
  [{ mcpServers: { "a b": files, "a.b": files } }, "Another server is called a_b"],
])("%j is refused with its cause", (file, cause) => {
  expect(() => read(file)).toThrow(cause);
});
