import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { EMBEDDED } from "../../db/database.testing.ts";
import { addPrivateKey, createKeyFolder } from "../../ledger/key-folder.ts";
import { rotateAnchorKey, rotateLogKey } from "../integrity/anchoring/rotate.ts";
import { keysOfLog } from "./keys-of-log.ts";
import { openServices } from "./open-services.ts";

let place;
let database;
let folder;
beforeAll(async () => {
  place = await EMBEDDED.create();
});
beforeEach(async () => {
  ({ database, folder } = await place.reset());
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => place.destroy());

async function started(data, work = () => {}) {
  mkdirSync(join(folder, data), { recursive: true });
  const services = await openServices({ database, folder: join(folder, data), publicUrl: "http://localhost" });
  try {
    return await work(services);
  } finally {
    await services.log.close();
  }
}

/** As Kubernetes mounts a secret: each name is a link through `..data`. The files were saved on Windows. */
function mount(keys) {
  const mounted = join(folder, "mounted");
  rmSync(mounted, { recursive: true, force: true });
  mkdirSync(join(mounted, "..2030_01_01"), { recursive: true });
  symlinkSync("..2030_01_01", join(mounted, "..data"));
  for (const name of readdirSync(keys)) {
    const text = readFileSync(join(keys, name), "utf8").replaceAll("\n", "\r\n");
    writeFileSync(join(mounted, "..data", name), `\uFEFF${text}\r\n`);
    symlinkSync(join("..data", name), join(mounted, name));
  }
  vi.stubEnv("FLOWLEDGER_KEYS_DIR", mounted);
  return mounted;
}

test("mounted keys are read and rotated, and never made or written", async () => {
  const keys = join(folder, "made");
  vi.stubEnv("FLOWLEDGER_KEYS_DIR", keys);
  await expect(started("one")).rejects.toThrow(`${join(keys, "origin")} is missing`);
  expect(existsSync(keys)).toBe(false);

  await createKeyFolder(keys);
  const mounted = mount(keys);
  await started("one", async (services) => {
    const first = services.log.vkey;
    await expect(rotateLogKey(services)).rejects.toThrow("keyset add log-key");
    await expect(rotateAnchorKey(services)).rejects.toThrow("keyset add anchor-key");
    await Promise.all([addPrivateKey(keys, "log"), addPrivateKey(keys, "anchor")]);
    mount(keys);
    expect(await rotateLogKey(services)).not.toBe(first);
    await rotateAnchorKey(services);
    await expect(rotateAnchorKey(services)).rejects.toThrow("no new anchor key");
  });
  expect(readdirSync(mounted).filter((name) => !name.startsWith("."))).toEqual(readdirSync(keys));
  expect(readdirSync(join(folder, "one"))).toEqual(["checkpoint"]);
});

test("an instance without the log's keys is refused, and leaves nothing behind", async () => {
  await started("one", rotateLogKey);
  const [own, copy] = [join(folder, "one", "keys"), join(folder, "copy")];
  await expect(started("two")).rejects.toThrow("This log exists already");

  await createKeyFolder(copy);
  mount(copy);
  await expect(started("two")).rejects.toThrow("These keys are not those of the log");
  for (const name of ["origin", "secret"]) cpSync(join(own, name), join(copy, name));
  mount(copy);
  await expect(started("two")).rejects.toThrow("The log's key in force");
  cpSync(own, copy, { recursive: true });
  renameSync(join(copy, "log-1.pem"), join(copy, "log-3.pem"));
  mount(copy);
  await expect(started("two")).rejects.toThrow("is a retired one");
  expect(readdirSync(join(folder, "two"))).toEqual([]);

  mount(own);
  expect(await started("two", ({ log }) => log.head.size)).toBe(2);
});

test("of two instances that begin a log at once with folders of their own, one keeps its keys", async () => {
  const folders = ["one", "two"].map((name) => join(folder, name));
  const results = await Promise.allSettled(folders.map((each) => keysOfLog({ database, folder: each })));
  const hasKeys = folders.map((each) => existsSync(join(each, "keys")));
  expect(results.map(({ status }) => status === "fulfilled")).toEqual(hasKeys);
  expect(hasKeys.filter(Boolean)).toHaveLength(1);
});
