import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { flowledger } from "./cli.testing.ts";

const place = { folder: mkdtempSync(join(tmpdir(), "flowledger-")) };
afterAll(() => rmSync(place.folder, { recursive: true, force: true }));

// The address is one for documentation, which no machine has, so this cannot listen even if the refusal is lost.
test("serve refuses an address off loopback without a public URL, before it writes anything", async () => {
  const { status, stderr } = await flowledger(place, ["serve", "--port", "0", "--host", "192.0.2.1"]);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("set --public-url") });
  expect(readdirSync(place.folder)).toEqual([]);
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
}, 120_000);
