import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { DATABASES } from "../db/database.testing.ts";
import { openCheckpoint } from "./format/checkpoint.ts";
import { decodeEntryBundle } from "./format/entry-bundle.ts";
import { leafHash, merkleRoot } from "./format/merkle.ts";
import { parseNote, verifyNote } from "./format/note.ts";
import { verifyConsistency, verifyInclusion } from "./format/proof.ts";
import { listTiles, tileHashes, tilePath } from "./format/tile.ts";
import { parseVkey } from "./format/vkey.ts";
import { addPrivateKey, keyFolderPath } from "./key-folder.ts";
import { loadKeys } from "./keys.ts";
import { append, appendMany, draft, openTestLog, testDecider } from "./log.testing.ts";
import { updateMirror } from "./mirror/update.ts";
import { nodeSha256 as sha256 } from "./node-sha256.ts";
import { openReader } from "./open.ts";
import { verifyLog } from "./verify.ts";

describe.each(DATABASES)("reading, on $name", ({ name, create }) => {
  // Past 65,536 leaves the tree has a third level of tiles. Once is enough for that.
  const size = name === "postgres" ? 66_000 : 3000;
  const hashes = [];
  let test;
  let log;
  let early;
  const openCold = async () => openReader({ ...test, keys: await loadKeys(test.folder), streams: testDecider() });
  const rootAt = (count) => merkleRoot(sha256, hashes, 0, count);

  beforeAll(async () => {
    test = await create();
    log = await openTestLog(test);
    early = await openCold();
    for (const count of [1, 254, 1, 1, 1500, size - 1757]) {
      for (const leaf of await appendMany(log, count, `run-${count}`)) hashes.push(leafHash(sha256, leaf.text));
    }
  });
  afterAll(async () => {
    await log.close();
    await test.destroy();
  });

  it("proves inclusion and consistency, from memory and from the database", async () => {
    const sizes = [1, 2, 255, 256, 257, 1000, 65_535, 65_536, 65_537, size].filter((each) => each <= size);
    const roots = new Map(sizes.map((each) => [each, rootAt(each)]));
    for (const reader of [log, await openCold()]) {
      for (const [size, root] of roots) {
        expect(await reader.rootAt(size)).toBe(Buffer.from(root).toString("base64"));
        for (const [oldSize, oldRoot] of [...roots].filter(([each]) => each <= size)) {
          const index = oldSize - 1;
          const inclusion = { index, size, root, leafHash: hashes[index] };
          expect(verifyInclusion(sha256, { ...inclusion, proof: await reader.inclusionProof(index, size) })).toBe(true);
          const proof = await reader.consistencyProof(oldSize, size);
          expect(verifyConsistency(sha256, { oldSize, oldRoot, size, root, proof })).toBe(true);
        }
      }
    }
  });

  it("refuses what lies past the head", async () => {
    for (const read of [log.leaves([size]), log.leaves([-1]), log.inclusionProof(5, 5), log.rootAt(size + 1)]) {
      await expect(read).rejects.toMatchObject({ code: "not-found" });
    }
    expect(await log.tile(tilePath({ level: 0, index: Math.floor(size / 256), width: 256 }))).toBeUndefined();
    expect(await log.tile("tile/1/000.p/3")).toHaveLength(3 * 32);
  });

  it("reads leaves in the order asked for, and streams whole or by their tail", async () => {
    const indexesOf = (leaves) => leaves.map((leaf) => leaf.entry.index);
    expect(indexesOf(await log.leaves([900, 3, 900]))).toEqual([900, 3, 900]);
    expect(indexesOf(await log.stream("run-1"))).toEqual([0, 255, 256]);
    expect(await log.stream("run-1500")).toHaveLength(1500);
    expect(indexesOf(await log.streamTail("run-1", 2))).toEqual([255, 256]);
    expect(indexesOf(await log.streamTail("run-1", 5, 256))).toEqual([0, 255]);
    expect([await log.stream("run-none"), await log.stream("\0")]).toEqual([[], []]);
  });

  it("exports tiles that rebuild the signed root", async () => {
    const folder = join(test.folder, "tiles");
    await updateMirror(await openCold(), folder, { textsOf: () => [] });
    const file = (path) => readFileSync(join(folder, path));
    const checkpoint = openCheckpoint(String(file("checkpoint")), [parseVkey(sha256, String(file("log.vkey")))]);
    expect([checkpoint.size, Buffer.from(checkpoint.root)]).toEqual([size, rootAt(size)]);
    for (const tile of listTiles(size)) {
      const { level, index, width } = tile;
      const content = file(tilePath(tile));
      const found =
        level === "entries" ? decodeEntryBundle(content).map((entry) => leafHash(sha256, entry)) : tileHashes(content);
      const span = level === "entries" ? 1 : 256 ** level;
      const starts = Array.from({ length: width }, (_, at) => (index * 256 + at) * span);
      const expected = starts.map((start) => merkleRoot(sha256, hashes, start, start + span));
      expect(Buffer.concat(found).equals(Buffer.concat(expected)), tilePath(tile)).toBe(true);
    }
  });

  it("lets a reader follow from far behind", async () => {
    let next = 0;
    early.subscribe((leaves) => {
      if (leaves[0].entry.index === next) next += leaves.length;
    });
    expect(await early.refresh()).toEqual(log.head);
    expect([next, [...early.openStreams()]]).toEqual([size, [...log.openStreams()]]);
  });

  it("saves a checkpoint soon after a commit, unasked", async () => {
    await append(log, draft());
    const saved = () => readFileSync(join(test.folder, "checkpoint"), "utf8");
    await vi.waitFor(() => expect(saved()).toContain(`\n${size + 1}\n`), { timeout: 30_000 });
  });

  it("signs with a new key, and signs no note that could pass for a checkpoint", async () => {
    await addPrivateKey(keyFolderPath(test.folder), "log");
    const keys = await loadKeys(test.folder);
    const verifiers = keys.signers.map((signer) => signer.key);
    log.signWith(keys.signers);
    expect(verifyNote(parseNote(await log.checkpoint()), verifiers)).toHaveLength(2);
    expect(verifyNote(parseNote(log.signNote("A manifest\n")), verifiers)).toHaveLength(2);
    expect(() => log.signNote(`${log.origin}\n5\n${log.head.root}\n`)).toThrow("checkpoint");
    expect((await openCold()).vkey).toBe(log.vkey);
    expect(await verifyLog({ ...test, keys })).toMatchObject({ ok: true, ...log.head });
  });
});
