import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { SHARED, withoutShared } from "../../e2e/shared.testing.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { CompactRange, nodesCovering } from "./compact-range.ts";
import { leafHash, merkleRoot } from "./merkle.ts";
import { consistencySpans, inclusionSpans, verifyConsistency, verifyInclusion } from "./proof.ts";
import { portableSha256 } from "./sha256.ts";

const vectors = (name) => JSON.parse(readFileSync(`${SHARED}vectors/rfc6962/${name}.json`, "utf8"));
const bytes = (base64) => Buffer.from(base64 ?? "", "base64");
const hex = (hash) => Buffer.from(hash).toString("hex");

it("hashes alike in the browser and on the server", () => {
  const inputs = fc.oneof(fc.uint8Array({ maxLength: 300 }), fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(inputs, (input) => hex(portableSha256(input)) === hex(nodeSha256(input))),
    { seed: 1 },
  );
});

describe.skipIf(withoutShared).each([portableSha256, nodeSha256])("RFC 6962 vectors, hash %#", (sha256) => {
  it("gives the root at every size", () => {
    const { leavesHex, rootsBySizeHex } = vectors("tree8");
    const hashes = leavesHex.map((leaf) => leafHash(sha256, Buffer.from(leaf, "hex")));
    const range = new CompactRange(sha256);
    for (const [size, root] of rootsBySizeHex.entries()) {
      expect([hex(merkleRoot(sha256, hashes, 0, size)), hex(range.root())]).toEqual([root, root]);
      if (size < hashes.length) range.append(hashes[size]);
    }
  });

  it("judges every inclusion proof", () => {
    for (const { name, leafIdx, treeSize, root, leafHash, proof, wantErr } of vectors("inclusion")) {
      const claim = { index: leafIdx, size: treeSize, root: bytes(root), leafHash: bytes(leafHash) };
      expect(verifyInclusion(sha256, { ...claim, proof: (proof ?? []).map(bytes) }), name).toBe(!wantErr);
    }
  });

  it("judges every consistency proof", () => {
    for (const { name, size1, size2, root1, root2, proof, wantErr } of vectors("consistency")) {
      const claim = { oldSize: size1, size: size2, oldRoot: bytes(root1), root: bytes(root2) };
      expect(verifyConsistency(sha256, { ...claim, proof: (proof ?? []).map(bytes) }), name).toBe(!wantErr);
    }
  });
});

it("makes proofs that verify, for every pair of sizes up to 40", () => {
  const hashes = Array.from({ length: 40 }, (_, index) => leafHash(nodeSha256, String(index)));
  const over = ({ from, to }) => merkleRoot(nodeSha256, hashes, from, to);
  for (let size = 1; size <= hashes.length; size += 1) {
    const root = over({ from: 0, to: size });
    for (let index = 0; index < size; index += 1) {
      const inclusion = { index, size, root, leafHash: hashes[index], proof: inclusionSpans(index, size).map(over) };
      expect(verifyInclusion(nodeSha256, inclusion)).toBe(true);
      const oldSize = index + 1;
      const proof = consistencySpans(oldSize, size).map(over);
      const oldRoot = over({ from: 0, to: oldSize });
      expect(verifyConsistency(nodeSha256, { oldSize, oldRoot, size, root, proof })).toBe(true);
    }
  }
});

it("counts past 32 bits", () => {
  expect(nodesCovering(0, 2 ** 40 + 1)).toEqual([
    { level: 40, index: 0 },
    { level: 0, index: 2 ** 40 },
  ]);
  expect(inclusionSpans(2 ** 40, 2 ** 40 + 1)).toEqual([{ from: 0, to: 2 ** 40 }]);
});
