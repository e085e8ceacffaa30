import { ed25519 } from "@noble/curves/ed25519.js";
import { expect, test } from "vitest";
import { fuzz, mangled, mangledBytes } from "../../e2e/fuzz.testing.ts";
import { nodeSha256 as sha256 } from "../node-sha256.ts";
import { formatCheckpoint, openCheckpoint, parseCheckpoint } from "./checkpoint.ts";
import { cosign, verifyCosignatures } from "./cosignature.ts";
import { decodeEntryBundle, encodeEntryBundle } from "./entry-bundle.ts";
import { formatHandover, openHandover } from "./handover.ts";
import { leafHash, merkleRoot } from "./merkle.ts";
import { formatNote, formatSignatureLine, parseNote, signNote } from "./note.ts";
import { consistencySpans, inclusionSpans, verifyConsistency } from "./proof.ts";
import { parseTilePath, tilePath } from "./tile.ts";
import { checkpointIncluding, formatTlogProof, parseTlogProof } from "./tlog-proof.ts";
import { quorumReach } from "./trust.ts";
import { formatTrust, parseTrust } from "./trust-file.ts";
import { ED25519, ED25519_COSIGNATURE, formatVkey, verifierKey } from "./vkey.ts";
import { formatWitnessRequest, parseWitnessRequest } from "./witness-request.ts";

function signerOf(name, seed, type) {
  const key = verifierKey(sha256, name, type, ed25519.getPublicKey(sha256(seed)));
  return { key, vkey: formatVkey(key), sign: (message) => ed25519.sign(message, sha256(seed)) };
}
const [log, successor] = ["1", "2"].map((seed) => signerOf("example.com/log", seed, ED25519));
const [witness, other] = ["a", "b"].map((name) => signerOf(name, name, ED25519_COSIGNATURE));

const HASHES = [..."abcdefg"].map((leaf) => leafHash(sha256, leaf));
const rootsOf = (spans) => spans.map(({ from, to }) => merkleRoot(sha256, HASHES.slice(from, to)));
const HEAD = { origin: log.key.name, size: HASHES.length, root: merkleRoot(sha256, HASHES) };
const TEXT = formatCheckpoint(HEAD);
const checkpoint = signNote(TEXT, [log]) + formatSignatureLine(cosign(TEXT, new Date(1e12), witness));

test("a note has one spelling, and none but the signed text opens", () =>
  fuzz(mangled(checkpoint), (text) => {
    const note = parseNote(text);
    expect(formatNote(note)).toBe(text);
    if (verifyCosignatures(note, [witness.key]).length > 0) expect(note.text).toBe(TEXT);
    expect(formatCheckpoint(openCheckpoint(text, [log.key]))).toBe(TEXT);
  }));

test("a checkpoint has one spelling", () =>
  fuzz(mangled(TEXT), (text) => expect(text.startsWith(formatCheckpoint(parseCheckpoint(text)))).toBe(true)));

test("no handover opens but the one that was signed", () => {
  const handover = formatHandover({ from: log.key, to: successor.key, size: 7 });
  return fuzz(mangled(signNote(handover, [log])), (text) =>
    expect(formatHandover(openHandover(sha256, text))).toBe(handover),
  );
});

test("a proof file has one spelling, and proves its leaf at no other index", () => {
  const file = { extra: Buffer.from("c"), index: 2, proof: rootsOf(inclusionSpans(2, 7)), checkpoint };
  return fuzz(mangled(formatTlogProof(file)), (text) => {
    const read = parseTlogProof(text);
    expect(formatTlogProof(read)).toBe(text);
    if (checkpointIncluding(sha256, read, "c").size === HEAD.size) expect(read.index).toBe(2);
  });
});

test("a witness request has one spelling, and proves growth from no other size", () => {
  const request = formatWitnessRequest({ oldSize: 3, proof: rootsOf(consistencySpans(3, 7)), checkpoint });
  const oldRoot = merkleRoot(sha256, HASHES.slice(0, 3));
  return fuzz(mangled(request), (text) => {
    const read = parseWitnessRequest(text);
    expect(formatWitnessRequest(read)).toBe(text);
    if (verifyConsistency(sha256, { ...read, ...HEAD, oldRoot })) expect(read.oldSize).toBe(3);
  });
});

const TRUST = `log ${log.vkey}\nretired ${successor.vkey} 7\n# Ours\nwitness a ${witness.vkey} https://a.example
witness b ${other.vkey}\ngroup g any b\ngroup h 2 a g\nquorum h\nauthority AAAA\nsigstore e30=\nanchor-key AQID\nwithin 30d\n`;

function readBack(text) {
  const trust = parseTrust(sha256, text);
  if (trust.quorum) expect(quorumReach(trust.quorum, () => 1)).toBe(1);
  let again;
  expect(() => (again = parseTrust(sha256, formatTrust(trust)))).not.toThrow();
  expect(again).toEqual(trust);
}

test("a trust file that is taken is written as the same trust", () => fuzz(mangled(TRUST), readBack));

test("a trust file's groups cannot nest without end", () => {
  const groups = Array.from({ length: 30_000 }, (_, at) => `group g${at + 1} any g${at}\n`).join("");
  const text = `log ${log.vkey}\nwitness g0 ${witness.vkey}\n${groups}quorum g30000`;
  expect(() => readBack(text)).toThrow("at most 1000 keys and groups");
});

test("a tile's path has one spelling", () =>
  fuzz(mangled("tile/0/x001/x234/067.p/5", "tile/entries/000"), (path) => {
    const tile = parseTilePath(path);
    if (tile) expect(tilePath(tile)).toBe(path);
  }));

test("an entry bundle has one spelling", () =>
  fuzz(mangledBytes(encodeEntryBundle(["one", "", "three"].map((entry) => Buffer.from(entry)))), (bytes) =>
    expect(Buffer.from(encodeEntryBundle(decodeEntryBundle(bytes)))).toEqual(bytes),
  ));

test("a proof of millions of lines is malformed, and overflows no stack", () => {
  const lines = "a\n".repeat(4_000_000);
  expect(() => parseTlogProof(`c2sp.org/tlog-proof@v1\nindex 1\n${lines}`)).toThrow("A proof file is");
  expect(() => parseWitnessRequest(`old 1\n${lines}`)).toThrow("A witness request is");
});
