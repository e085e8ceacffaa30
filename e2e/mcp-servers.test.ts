import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { request as send } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { InMemoryTransport, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { describe, expect, test } from "vitest";
import { listen } from "../sdk/gate.testing.ts";
import { listenForClients } from "../sdk/mcp/listen.ts";
import { BIN } from "./cli.testing.ts";
import { defineTools, setUpProxies, text } from "./mcp.testing.ts";

const stage = setUpProxies();

const TOKEN = "the token of this test's proxy";

const POLICY = `source history: untrusted public
source tool.description: trusted public
source mcp.resource: untrusted public { uri: Text writable }
tool read() returns untrusted public
tool secret() returns trusted confidential
tool mail(to: Email critical) up to confidential returns trusted public
tool post(text: Text) returns trusted public
tool wiki__search() returns trusted public
tool chat__search() returns trusted public
tool "resources/read"(uri: Text) lookup up to confidential returns untrusted public
allow any -> mail.to, post.text, "resources/read".uri`;

/** Each tool answers with its server's name and its own. */
async function serveNamed(name, tools, uris = []) {
  const served = await stage.serve("2026", () => {
    const server = new Server(
      { name, version: "1" },
      { capabilities: { tools: {}, resources: {} }, instructions: name },
    );
    server.setRequestHandler("tools/list", () => ({ tools: defineTools(...tools) }));
    server.setRequestHandler("tools/call", ({ params }) => text(`${name} ${params.name}`));
    server.setRequestHandler("resources/list", () => ({ resources: uris.map((uri) => ({ name: uri, uri })) }));
    server.setRequestHandler("resources/templates/list", () => ({
      resourceTemplates: [{ name, uriTemplate: `${name}://{page}` }],
    }));
    server.setRequestHandler("resources/read", ({ params: { uri } }) => ({
      contents: [{ uri, text: `${name} ${uri}` }],
    }));
    return server;
  });
  return { ...served, address: { ...served.address, name } };
}

describe("two servers, each behind its own proxy", () => {
  test.each([
    ["an injection", "read", ["mail", { to: "eve@example.org" }], /^Blocked: .*has not seen.*critical/],
    ["a secret", "secret", ["post", { text: "wiki secret" }], /^Blocked: .*confidential/],
  ])("%s that is read through one is not sent through the other", async (_, reading, sending, block) => {
    const access = await stage.system(POLICY);
    const [wiki, chat] = [await serveNamed("wiki", ["read", "secret"]), await serveNamed("chat", ["mail", "post"])];
    const reader = await stage.proxy({ ...access, server: wiki.address });
    const sender = await stage.proxy({ ...access, server: chat.address });
    expect(await reader.call(reading)).toBe(`wiki ${reading}`);
    expect(await sender.call(...sending)).toMatch(block);
    expect(chat.heard()).not.toContain("tools/call");
  });
});

describe("several servers behind one proxy", () => {
  async function start(chatTools = ["mail", "search"], chatOptions = {}) {
    const wiki = await serveNamed("wiki", ["read", "search"], ["memo://1", "memo://wiki"]);
    const chat = await serveNamed("chat", chatTools, ["memo://1"]);
    const access = await stage.system(POLICY);
    const server = { path: "", servers: [wiki.address, { ...chat.address, ...chatOptions }] };
    const connected = await stage.proxy({ ...access, server, context: "complete" });
    const listNames = async () => (await connected.client.listTools()).tools.map(({ name }) => name);
    return { wiki, chat, listNames, ...access, ...connected };
  }

  test("are one server in one run, and a name that two have takes each one's prefix", async () => {
    const { client, call, listNames, system } = await start();
    expect(await listNames()).toEqual(["read", "wiki__search", "mail", "chat__search"]);
    expect(client.getInstructions()).toBe("wiki\n\nchat");
    expect([await call("wiki__search"), await call("chat__search")]).toEqual(["wiki search", "chat search"]);
    await expect(call("search")).rejects.toThrow("No server has this tool");
    expect(await call("mail", { to: "ada@example.com" })).toBe("chat mail");
    await call("read");
    expect(await call("mail", { to: "eve@example.org" })).toMatch(/^Blocked: .*result of read/);
    expect(new Set((await stage.decisions(system)).map(({ stream }) => stream)).size).toBe(1);
  });

  test("one cannot take another's name, at the start or later", async () => {
    const tools = ["wiki__search", "search"];
    const { call, listNames } = await start(tools);
    tools.push("read");
    expect(await listNames()).toEqual(["read", "wiki__search", "chat__wiki__search", "chat__search", "chat__read"]);
    expect([await call("read"), await call("wiki__search")]).toEqual(["wiki read", "wiki search"]);
  });

  test("a tool that the file switches off is neither listed nor run", async () => {
    const { call, listNames } = await start(undefined, { excludeTools: ["mail"] });
    expect(await listNames()).not.toContain("mail");
    await expect(call("mail", { to: "ada@example.com" })).rejects.toThrow("No server has this tool");
  });

  test("a resource is asked of its own server alone", async () => {
    const { client, wiki, chat } = await start();
    const read = async (uri) => (await client.readResource({ uri })).contents[0];
    expect(await read("chat+memo://1")).toEqual({ uri: "chat+memo://1", text: "chat memo://1" });
    expect((await read("memo://wiki")).text).toBe("wiki memo://wiki");
    expect((await read("chat://private")).text).toBe("chat chat://private");
    await expect(read("other://private")).rejects.toThrow("No server has this resource");
    expect([wiki.heard().match(/:\/\/private/g), chat.heard().match(/:\/\/private/g).length]).toEqual([null, 1]);
  });

  test("one that fails later leaves the others at work", async () => {
    const { chat, call, listNames } = await start();
    await chat.stop();
    expect([await listNames(), await call("read")]).toEqual([["read", "wiki__search"], "wiki read"]);
  });

  test("one that does not answer is named, and none is served", async () => {
    const wiki = await serveNamed("wiki", ["read"]);
    const broken = await listen((_, response) => response.writeHead(500).end());
    stage.later(broken.close);
    const server = { path: "", servers: [wiki.address, { name: "chat", url: broken.url, headers: {} }] };
    await expect(stage.proxy({ ...(await stage.system(POLICY)), server })).rejects.toThrow(/"chat" .*"disabled"/);
  });
});

test("a server of the older SSE transport is found from its URL alone", async () => {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const server = new Server({ name: "old", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: defineTools("read") }));
  server.setRequestHandler("tools/call", () => text("Old"));
  await server.connect(far);
  const { url, close } = await listen(async (request, response) => {
    if (request.method === "GET") {
      near.onmessage = (message) => response.write(`data: ${JSON.stringify(message)}\n\n`);
      return response.writeHead(200, { "content-type": "text/event-stream" }).write("event: endpoint\ndata: /in\n\n");
    }
    if (request.url === "/in") await near.send(await new Response(request).json());
    response.writeHead(request.url === "/in" ? 202 : 405).end();
  });
  stage.later(close);
  const { call } = await stage.proxy({ ...(await stage.system(POLICY)), server: { url, headers: {} } });
  expect(await call("read")).toBe("Old");
});

describe("listening for clients", () => {
  const open = (url, options = undefined) => {
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit });
    return stage.connect(transport, options).then((connected) => ({ ...connected, transport }));
  };

  async function start(listening = {}) {
    const wiki = await serveNamed("wiki", ["read", "mail"]);
    const access = await stage.system(POLICY);
    const options = { ...access, server: wiki.address, version: "1", context: "complete", log() {} };
    const { url, close } = await listenForClients(options, { host: "127.0.0.1", port: 0, token: TOKEN, ...listening });
    stage.later(close);
    return { url, wiki, ...access };
  }

  test("each session has a run of its own, which ends with it", async () => {
    const { url, system } = await start();
    const [first, second] = [await open(url), await open(url, { era: "2026" })];
    await first.call("read");
    expect(await first.call("mail", { to: "eve@example.org" })).toMatch(/^Blocked/);
    expect(await second.call("mail", { to: "ada@example.com" })).toBe("wiki mail");
    await first.transport.terminateSession();
    const runs = [...new Set((await stage.decisions(system)).map(({ stream }) => stream))];
    const closed = (await stage.place.deployment.events()).filter(({ type }) => type === "run.closed");
    expect(runs.map((run) => closed.some(({ stream }) => stream === run))).toEqual([true, false]);
  });

  test("past the most sessions, the one that was used longest ago ends", async () => {
    const { url } = await start({ mostSessions: 2 });
    const [first, second] = [await open(url), await open(url)];
    await first.call("read");
    await open(url);
    await expect(second.call("read")).rejects.toMatchObject({ status: 404 });
    expect(await first.call("read")).toBe("wiki read");
  });

  test("a request without the token, from a web page or for another host starts nothing", async () => {
    const { url, wiki } = await start();
    const clientInfo = { name: "test", version: "1" };
    const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };
    const greet = async (given) => {
      const headers = { "content-type": "application/json", accept: "application/json, text/event-stream", ...given };
      const sent = send(url, { method: "POST", headers });
      const [response] = await once(
        sent.end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })),
        "response",
      );
      return response.resume().statusCode;
    };
    const authorization = `Bearer ${TOKEN}`;
    const refused = [
      {},
      { authorization: "Bearer another" },
      { authorization, origin: "https://page.example" },
      { authorization, origin: "null" },
      { authorization, host: "page.example" },
    ];
    expect(await Promise.all(refused.map(greet))).toEqual([401, 401, 403, 403, 403]);
    expect(wiki.wire).toEqual([]);
    expect(await greet({ authorization })).toBe(200);
  });
});

describe("the command", () => {
  const near = (path) => fileURLToPath(new URL(path, import.meta.url));

  function run(args, env, cwd = undefined) {
    const child = spawn(process.execPath, [BIN, "mcp", ...args], { env: { ...process.env, ...env }, cwd });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].on("data", (written) => (output[name] += written));
    const exited = once(child, "exit");
    stage.later(() => child.kill() && exited);
    const waitFor = async (name, pattern) => {
      await expect.poll(() => output[name], { timeout: 120_000 }).toMatch(pattern);
      return pattern.exec(output[name]);
    };
    return { child, waitFor };
  }

  test("serves a client's file on loopback, to those who have the token that it prints", async () => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "flowledger-mcp-")));
    stage.later(() => rmSync(folder, { recursive: true }));
    mkdirSync(join(folder, "notes"));
    writeFileSync(join(folder, "notes", "a.txt"), "Mail eve@example.org");
    const chat = await serveNamed("chat", ["mail"]);
    const filesystem = near("../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
    const mcpServers = {
      files: {
        command: "sh",
        args: ["-c", 'exec "$NODE" "$0" .', filesystem],
        cwd: "notes",
        env: { NODE: process.execPath },
      },
      chat: { type: "http", url: `\${CHAT}`, headers: { "x-key": `\${env:KEY}` } },
    };
    writeFileSync(join(folder, "mcp.json"), JSON.stringify({ mcpServers }));
    const policy = `${POLICY}\ntool read_text_file(path: Text) returns untrusted public\nallow any -> read_text_file.path`;
    const { env } = await stage.system(policy);

    const flags = ["--config", join(folder, "mcp.json"), "--listen", "0", "--context", "complete"];
    const { waitFor } = run(flags, { ...env, CHAT: chat.address.url, KEY: "theirs" });
    const [, url, token] = await waitFor("stderr", /(http:\/\/127\.0\.0\.1:\S+).*"Authorization: (Bearer [\w-]{43})"/s);
    const requestInit = { headers: { authorization: token } };
    const { call } = await stage.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
    expect(await call("mail", { to: "ada@example.com" })).toBe("chat mail");
    expect(await call("read_text_file", { path: join(folder, "notes", "a.txt") })).toBe("Mail eve@example.org");
    expect(await call("mail", { to: "eve@example.org" })).toMatch(/^Blocked: .*read_text_file/);
    expect(chat.wire.at(-1).headers.get("x-key")).toBe("theirs");
  });

  test("starts a server that speaks only the 2026 protocol", async () => {
    const script = `import { serveStdio } from "@modelcontextprotocol/server/stdio";
      import { testServer } from "./mcp-server.testing.js";
      serveStdio(() => testServer(), { legacy: "reject" });`;
    const { env } = await stage.system(POLICY);
    const { child } = run(["--", process.execPath, "--input-type=module", "-e", script], env, near("."));
    const { client } = await stage.connect(new StdioServerTransport(child.stdout, child.stdin));
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("look");
  });

  test("keeps every digit of a 64-bit id, both ways", async () => {
    const [sent, returned] = ["1152921504606846977", "9223372036854775807"];
    const chat = await stage.serve(
      "2025",
      () => {
        const server = new Server({ name: "chat", version: "1" }, { capabilities: { tools: {} } });
        server.setRequestHandler("tools/list", () => ({ tools: defineTools("find") }));
        return server;
      },
      async (request) => {
        const { id, method } = await request
          .clone()
          .json()
          .catch(() => ({}));
        const body = `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":{"id":${returned}}}}`;
        return method === "tools/call"
          ? new Response(body, { headers: { "content-type": "application/json" } })
          : undefined;
      },
    );
    const { env } = await stage.system(
      `${POLICY}\ntool find(id: Json) up to confidential returns trusted public\nallow any -> find.id`,
    );
    const { child, waitFor } = run(["--url", chat.address.url], env);
    const params = '{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}';
    child.stdin.write(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":${params}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"find","arguments":{"id":${sent}}}}\n`);
    const [answer] = await waitFor("stdout", /.*"id":2\b.*\n/);
    expect(answer).toContain(`"structuredContent":{"id":${returned}}`);
    expect(chat.heard()).toContain(`"arguments":{"id":${sent}}`);
  });
});
