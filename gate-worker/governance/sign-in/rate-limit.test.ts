import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { testDeployment } from "../../core/services.testing.ts";

const PROXY = "192.0.2.200";

let deployment;
beforeAll(async () => {
  vi.stubEnv("FLOWLEDGER_TRUSTED_PROXIES", "192.0.2.192/26");
  deployment = await testDeployment();
});
afterAll(() => deployment.destroy());

/** In this process: the addresses are only what the server is told of its peer. */
function attempt(peer, forwarded) {
  const { publicUrl } = deployment.services;
  const headers = { origin: publicUrl, "content-type": "application/json", "x-forwarded-for": forwarded };
  const request = { method: "POST", headers, body: "{}" };
  const bindings = { incoming: { socket: { remoteAddress: peer } } };
  return deployment.app.request(`${publicUrl}/auth/passkey/challenge`, request, bindings);
}

async function allowedOf(count, send) {
  const statuses = [];
  for (let number = 0; number < count; number += 1) statuses.push((await send(number)).status);
  return statuses.filter((status) => status === 200).length;
}

test("behind a trusted proxy each client has its own allowance, whatever it puts before its address", async () => {
  expect(await allowedOf(22, (number) => attempt(PROXY, `203.0.113.${number}, 198.51.100.1`))).toBe(20);
  const refused = await attempt(`::ffff:${PROXY}`, "198.51.100.1");
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, expect.stringMatching(/^\d+$/)]);
  expect((await attempt(PROXY, "198.51.100.2")).status).toBe(200);
});

test("a client that goes around the proxy cannot name its own address", async () => {
  expect(await allowedOf(22, (number) => attempt("198.51.100.3", `203.0.113.${number}`))).toBe(20);
});
