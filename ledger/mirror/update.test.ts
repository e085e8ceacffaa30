import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { EMBEDDED } from "../../db/database.testing.ts";
import { listTiles, tilePath } from "../format/tile.ts";
import { appendMany, openTestLog } from "../log.testing.ts";
import { checkpointIn } from "../saved-checkpoint.ts";
import { Publication } from "./publication.ts";
import { updateMirror } from "./update.ts";

let place;
let log;
const update = (folder, from = log, options = {}) => updateMirror(from, folder, { textsOf: () => [], ...options });
const folderOf = (name) => join(place.folder, name);
const sizeIn = async (folder) => (await checkpointIn(folder))?.size;
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort();

/** The log as a writer sees it that took its checkpoint now, and is slow. */
async function asOfNow() {
  const note = await log.checkpoint();
  return Object.assign(Object.create(log), { checkpoint: async () => note });
}

beforeAll(async () => {
  place = await EMBEDDED.create();
  log = await openTestLog(place);
});
afterAll(async () => {
  await log.close();
  await place.destroy();
});

test("writes only what is new, and keeps a partial tile until the full one is there", async () => {
  const folder = folderOf("growing");
  await appendMany(log, 100);
  await update(folder);
  await appendMany(log, 100);
  expect(await update(folder)).toEqual({ size: 200, tiles: 2 });
  expect(filesIn(join(folder, "tile/entries"))).toEqual(["000.p/100", "000.p/200"]);
  await appendMany(log, 100);
  await update(folder);
  await appendMany(log, 1);
  expect(await update(folder)).toEqual({ size: 301, tiles: 2 });
  expect(await update(folder)).toEqual({ size: 301, tiles: 0 });
  const earlier = ["tile/0/001.p/44", "tile/entries/001.p/44"];
  expect(filesIn(folder)).toEqual(["checkpoint", "log.vkey", ...earlier, ...[...listTiles(301)].map(tilePath)].sort());
});

test("an update that fails leaves the old checkpoint, and the next finishes it", async () => {
  const folder = folderOf("growing");
  await appendMany(log, 300);
  const failing = Object.assign(Object.create(log), {
    tile: (path) => (path.startsWith("tile/1/") ? Promise.reject(new Error("No answer")) : log.tile(path)),
  });
  await expect(update(folder, failing)).rejects.toThrow("No answer");
  expect(await sizeIn(folder)).toBe(301);
  for (const tile of listTiles(301)) expect(existsSync(join(folder, tilePath(tile)))).toBe(true);
  await update(folder);
  for (const path of [...listTiles(601)].map(tilePath)) {
    expect(readFileSync(join(folder, path)).equals(await log.tile(path))).toBe(true);
  }
});

test("of several writers at once the largest checkpoint stays, with all its tiles", async () => {
  const writers = [];
  for (let count = 0; count < 4; count += 1) writers.push(await appendMany(log, 70).then(asOfNow));
  for (const round of [0, 1, 2]) {
    const folder = folderOf(`shared-${round}`);
    await Promise.all((round === 1 ? writers.toReversed() : writers).map((writer) => update(folder, writer)));
    await update(folder, writers[0]);
    expect(await sizeIn(folder)).toBe(log.head.size);
    expect(filesIn(folder)).toEqual(expect.arrayContaining([...listTiles(log.head.size)].map(tilePath)));
  }
});

test("a writer gives way to a larger checkpoint that is about to be published", async () => {
  const folder = folderOf("overtaken");
  mkdirSync(join(folder, ".drafts"), { recursive: true });
  writeFileSync(join(folder, ".drafts/10-other.checkpoint"), "");
  expect(await new Publication(folder, 9).publish("nine")).toBe(false);
  expect(filesIn(folder)).toEqual([".drafts/10-other.checkpoint"]);
  expect(await new Publication(folder, 11).publish("eleven")).toBe(true);
  expect(filesIn(folder)).toEqual(["checkpoint"]);
});

test("a whole update mends a file that is missing or changed", async () => {
  const folder = folderOf("growing");
  rmSync(join(folder, "tile/0/000"));
  writeFileSync(join(folder, "tile/entries/000"), "changed");
  await update(folder, log, { whole: true });
  for (const path of ["tile/0/000", "tile/entries/000"]) {
    expect(readFileSync(join(folder, path)).equals(await log.tile(path))).toBe(true);
  }
});

test("another log, a shorter one and another history all leave the folder as it is", async () => {
  const folder = folderOf("growing");
  const contents = () => filesIn(folder).map((path) => [path, readFileSync(join(folder, path), "hex")]);
  const [before, { size }] = [contents(), log.head];
  await log.close();

  log = await openTestLog(await place.reset());
  await expect(update(folder)).rejects.toThrow("holds the log flowledger/");
  await log.close();

  const forked = await place.reset();
  cpSync(folderOf("keys"), join(forked.folder, "keys"), { recursive: true });
  log = await openTestLog(forked);
  await expect(update(folder)).rejects.toThrow(`holds ${size} events, and this log has only 0`);
  await appendMany(log, size + 1, "run-2");
  await expect(update(folder, log, { whole: true })).rejects.toThrow("holds another history");
  expect(contents()).toEqual(before);

  rmSync(join(folder, "checkpoint"));
  await expect(update(folder)).rejects.toThrow("holds tile/entries/000 of another history");
});
