import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { afterAll, expect, test } from "vitest";
import { EMBEDDED } from "../db/database.testing.ts";
import { actionRequest } from "./access-doors.testing.ts";
import { builtActions } from "./built-actions.testing.ts";
import { flowledger, startServer } from "./cli.testing.ts";

const place = await EMBEDDED.place();
afterAll(() => place.destroy());

// The address is one for documentation, which no machine has, so this cannot listen even if the refusal is lost.
test("serve refuses an address off loopback without a public URL, before it writes anything", async () => {
  const before = readdirSync(place.folder);
  const { status, stderr } = await flowledger(place, ["serve", "--port", "0", "--host", "192.0.2.1"]);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("set --public-url") });
  expect(readdirSync(place.folder)).toEqual(before);
});

test.each([
  [["serve", "--port", "0", "--public-url", "http://ledger.example.com"], "Passkeys need https"],
  [["invite", "--role", "owner"], "The roles are auditor, compliance, operator, admin"],
  [["invite", "--lost-keys"], "needs --email"],
])("%j is bad usage", async (args, message) => {
  expect(await flowledger(place, args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("invite prints the link alone, at the public URL", async () => {
  const env = { FLOWLEDGER_PUBLIC_URL: "https://ledger.example.com" };
  const { status, stdout } = await flowledger(place, ["invite", "--role", "Auditor,operator", "--role", "admin"], {
    env,
  });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^https:\/\/ledger\.example\.com\/invite\/[\w-]{43}\n$/);
});

test("behind an https proxy, an invite gives a secure cookie, and the server does not call the proxy", async () => {
  let calls = 0;
  const proxy = createServer((socket) => {
    calls += 1;
    socket.destroy();
  });
  await once(proxy.listen(0, "localhost"), "listening");
  const host = `localhost:${proxy.address().port}`;
  const server = await startServer(place, { args: ["--port", "0", "--public-url", `https://${host}`] });
  try {
    const { stdout } = await flowledger(place, ["invite", "--role", "auditor"]);
    const { pathname } = new URL(stdout);
    const headers = { origin: `https://${host}`, "x-forwarded-host": host, "x-forwarded-proto": "https" };
    const fields = { secret: pathname.split("/").at(-1), name: "Ada Okafor", email: "ada@example.com" };
    const action = builtActions().find(({ name }) => name.endsWith("acceptInviteAction"));
    const accepted = await fetch(server.url + pathname, {
      method: "POST",
      ...actionRequest(action, { headers, fields }),
    });
    const [cookie] = accepted.headers.getSetCookie();
    expect(cookie).toMatch(/^__Secure-.*; Secure; HttpOnly/);
    const page = await fetch(`${server.url}/settings`, { headers: { ...headers, cookie: cookie.split(";")[0] } });
    expect(await page.text()).toContain("Ada Okafor");
    expect(calls).toBe(0);
  } finally {
    await server.stop();
    proxy.close();
  }
});
