import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { loadKeys } from "./keys.ts";

let folder;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "flowledger-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

it("makes one set of keys for all who ask at once, for its owner alone", async () => {
  const sets = await Promise.all([loadKeys(folder), loadKeys(folder), loadKeys(folder)]);
  expect(new Set(sets.map((keys) => keys.origin)).size).toBe(1);
  expect(readdirSync(folder)).toEqual(["keys"]);
  const modes = readdirSync(join(folder, "keys")).map((name) => statSync(join(folder, "keys", name)).mode & 0o777);
  expect(modes).toEqual([0o600, 0o600, 0o600]);
});

it("derives the same secret for the same purpose only", async () => {
  const [keys, again, other] = [await loadKeys(folder), await loadKeys(folder), await loadKeys(join(folder, "other"))];
  expect(keys.secret.derive("logins")).toEqual(again.secret.derive("logins"));
  expect(keys.secret.derive("logins")).not.toEqual(keys.secret.derive("pseudonyms"));
  expect(keys.secret.derive("logins")).not.toEqual(other.secret.derive("logins"));
});

it("never replaces keys that are damaged", async () => {
  await loadKeys(folder);
  writeFileSync(join(folder, "keys", "secret"), "");
  await expect(loadKeys(folder)).rejects.toMatchObject({ code: "wrong-keys" });
});
