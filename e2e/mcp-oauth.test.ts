import { generateKeyPairSync } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Server } from "@modelcontextprotocol/server";
import Provider from "oidc-provider";
import { beforeEach, expect, test, vi } from "vitest";
import { listen } from "../sdk/gate.testing.ts";
import { defineTools, setUpProxies, text } from "./mcp.testing.ts";

const stage = setUpProxies();

const POLICY = "tool read() returns trusted public\ntool write() returns trusted public";
const KEY = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

const REGISTERED = { clientId: "by-hand", clientSecret: "a secret of this test" };
const CLIENT = {
  client_id: REGISTERED.clientId,
  client_secret: REGISTERED.clientSecret,
  application_type: "native",
  redirect_uris: ["http://127.0.0.1/callback"],
  grant_types: ["authorization_code", "refresh_token"],
};

let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "flowledger-oauth-"));
  vi.stubEnv("XDG_STATE_HOME", home);
  return () => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  };
});

/** A real authorization server, where a person agrees to all that is asked, or with `refuses` to nothing. */
async function startIssuer(configuration) {
  const issuer = { headers: [], refuses: false };
  const { url, close } = await listen(async (request, response) => {
    issuer.headers.push(request.headers);
    if (!request.url.startsWith("/interaction/")) return provider.callback()(request, response);
    if (issuer.refuses) return provider.interactionFinished(request, response, { error: "access_denied" });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: "ada", clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, params.scope);
    const consent = { grantId: await grant.save() };
    await provider.interactionFinished(request, response, { login: { accountId: "ada" }, consent });
  });
  stage.later(close);
  const getResourceServerInfo = (_, audience) => ({ scope: "read write", audience, accessTokenFormat: "opaque" });
  const provider = new Provider(url, {
    jwks: { keys: [KEY] },
    cookies: { keys: ["cookies of this test"] },
    scopes: ["openid", "offline_access", "read", "write"],
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: !configuration.clients },
      resourceIndicators: { enabled: true, getResourceServerInfo },
    },
    pkce: { required: () => true },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, RefreshToken: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    ...configuration,
  });
  return Object.assign(issuer, { url, provider });
}

/** Follows redirects as a browser does, back to the proxy. */
async function browse(start) {
  const cookies = [];
  for (let url = start; url; ) {
    const response = await fetch(url, { redirect: "manual", headers: { cookie: cookies.join("; ") } });
    cookies.unshift(...response.headers.getSetCookie().map((header) => header.split(";")[0]));
    if (response.status >= 400) throw new Error(await response.text());
    url = response.headers.has("location") && new URL(response.headers.get("location"), url).href;
  }
}

async function start({ configuration = {}, oauth = undefined } = {}) {
  const issuer = await startIssuer(configuration);
  const [ran, pages, expired] = [[], [], new Set()];
  const createServer = () => {
    const server = new Server({ name: "test", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools: defineTools("read", "write") }));
    server.setRequestHandler("tools/call", ({ params }) => ran.push(params.name) && text("Done"));
    return server;
  };
  const readToken = (headers) => headers.get("authorization")?.slice("Bearer ".length) ?? "";
  const { address, wire } = await stage.serve("2026", createServer, async ({ url, headers }) => {
    const resource = `${address.url}/`;
    if (url.includes("/.well-known/")) {
      return Response.json({ resource, authorization_servers: [issuer.url], scopes_supported: ["read"] });
    }
    const challenge = (status, more) => {
      const value = `Bearer resource_metadata="${resource}.well-known/oauth-protected-resource"${more}`;
      return new Response(null, { status, headers: { "www-authenticate": value } });
    };
    const token = expired.has(readToken(headers))
      ? undefined
      : await issuer.provider.AccessToken.find(readToken(headers));
    if (token?.aud !== resource) return challenge(401, "");
    const lacksScope = headers.get("mcp-name") === "write" && !token.scopes.has("write");
    return lacksScope ? challenge(403, ', error="insufficient_scope", scope="write"') : undefined;
  });
  const access = await stage.system(POLICY);
  const open = (visit = browse) =>
    stage.proxy({
      ...access,
      server: { ...address, headers: { "x-key": "the server's alone" }, oauth },
      showPage: (page) => pages.push(page) && visit(page),
    });
  return { issuer, ran, pages, open, expire: () => expired.add(readToken(wire.at(-1).headers)) };
}

test("one sign-in lasts over restarts and expired tokens, and is kept from other users", async () => {
  const { issuer, ran, pages, open, expire } = await start();
  const first = await open();
  expect(await first.call("read")).toBe("Done");
  const second = await open();
  expire();
  // This issuer revokes the grant if a refresh token is used twice.
  expect(await Promise.all([first.call("read"), second.call("read")])).toEqual(["Done", "Done"]);
  expire();
  expect(await second.call("read")).toBe("Done");
  expect([pages.length, ran.length]).toEqual([1, 4]);

  const folder = join(home, "flowledger", "mcp");
  expect(readdirSync(folder).map((file) => statSync(join(folder, file)).mode & 0o777)).toEqual([0o600]);
  expect(issuer.headers.filter((headers) => headers["x-key"])).toEqual([]);
});

test("with a client that was registered by hand, a tool that needs a wider scope asks again, and runs once", async () => {
  const { ran, pages, open } = await start({ configuration: { clients: [CLIENT] }, oauth: REGISTERED });
  expect(await (await open()).call("write")).toBe("Done");
  const scopes = pages.map((page) => new URL(page).searchParams.get("scope").split(" "));
  expect(scopes.map((asked) => [asked.includes("read"), asked.includes("write")])).toEqual([
    [true, false],
    [true, true],
  ]);
  expect(ran).toEqual(["write"]);
});

test("an answer that does not carry the sign-in's state is turned away", async () => {
  const { open } = await start();
  let status;
  const { call } = await open(async (page) => {
    ({ status } = await fetch(`${new URL(page).searchParams.get("redirect_uri")}?code=forged&state=guessed`));
    await browse(page);
  });
  expect([status, await call("read")]).toEqual([400, "Done"]);
});

test("a refused sign-in is named", async () => {
  const { issuer, open } = await start();
  issuer.refuses = true;
  await expect(open()).rejects.toThrow("The sign-in was refused: access_denied");
});
