import { isDeepStrictEqual } from "node:util";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Server } from "@modelcontextprotocol/server";
import fc from "fast-check";
import { expect, test } from "vitest";
import { defineTools, setUpProxies } from "./mcp.testing.ts";

const stage = setUpProxies();

const POLICY = `source history: untrusted public
source tool.description: untrusted public
tool echo(value: Json) returns untrusted public
allow any -> echo.value`;

const HALF = "🙂".slice(0, 1);
const unit = fc.oneof(fc.string({ unit: "binary", minLength: 1, maxLength: 1 }), fc.constantFrom(HALF, "\0", '"', "7"));
const key = fc.oneof(fc.string({ unit }), fc.constantFrom("__proto__", "toJSON", "constructor"));
const number = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.bigInt().map(Number), fc.integer());
const json = fc
  .anything({ key, values: [fc.string({ unit }), number, fc.boolean(), fc.constant(null)], maxDepth: 4 })
  .map((value) => JSON.parse(JSON.stringify(value)));

const EXAMPLES = [
  2 ** 60,
  6.022e23,
  { "a\ud800": 1, "a\ud801": 2 },
  Array.from({ length: 200 }).reduce((inner) => [inner], "core"),
  "picture",
];

test("any JSON value reaches a server through the proxy, and comes back, as it does without one", async () => {
  const got = [];
  const upstream = await stage.serve("2025", () => {
    const server = new Server({ name: "echo", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools: defineTools("echo") }));
    server.setRequestHandler("tools/call", ({ params }) => {
      got.push(params.arguments);
      // The server takes no request that is as large as this answer.
      const picture = { type: "image", mimeType: "image/png", data: "AAAA".repeat(1.25 * 2 ** 20) };
      return { content: params.arguments.value === "picture" ? [picture] : [], structuredContent: params.arguments };
    });
    return server;
  });
  const direct = await stage.connect(new StreamableHTTPClientTransport(new URL(upstream.address.url)));
  const proxied = await stage.proxy({ ...(await stage.system(POLICY)), server: upstream.address });

  await fc.assert(
    fc.asyncProperty(json, async (value) => {
      const call = ({ client }) => client.callTool({ name: "echo", arguments: { value } });
      const results = [await call(direct), await call(proxied)];
      const [plain, governed] = got.splice(0);
      expect(isDeepStrictEqual(plain, { value })).toBe(true);
      expect(isDeepStrictEqual([governed, results[1]], [plain, results[0]])).toBe(true);
    }),
    { numRuns: 100, seed: 15, examples: EXAMPLES.map((value) => [value]) },
  );
});
