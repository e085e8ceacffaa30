import { generateKeyPairSync, sign } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { SHARED, withoutShared } from "../../e2e/shared.testing.ts";
import { listen } from "../anchors/loopback.testing.ts";
import { acceptCosignature, witnessAnchor, witnessRequest } from "../anchors/witness.ts";
import { formatCheckpoint } from "../format/checkpoint.ts";
import { leafHash, merkleRoot } from "../format/merkle.ts";
import { signNote } from "../format/note.ts";
import { consistencySpans } from "../format/proof.ts";
import { ED25519, formatVkey, parseVkey, verifierKey } from "../format/vkey.ts";
import { parseWitnessRequest } from "../format/witness-request.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { cosignCheckpoint } from "./cosign-checkpoint.ts";
import { WitnessFolder } from "./folder.ts";
import { startWitness } from "./witness.testing.ts";

const { signal } = new AbortController();
const ORIGIN = "example.com/log";

function newSigner() {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  const key = verifierKey(nodeSha256, ORIGIN, ED25519, publicKey.export({ type: "spki", format: "der" }).subarray(-32));
  return { key, sign: (message) => sign(null, message, privateKey) };
}
const SIGNER = newSigner();

/** A log with one leaf for each letter. */
function logOf(letters: string, signer = SIGNER) {
  const hashes = [...letters].map((letter) => leafHash(nodeSha256, letter));
  const tree = { origin: ORIGIN, size: hashes.length, root: merkleRoot(nodeSha256, hashes) };
  return {
    checkpoint: signNote(formatCheckpoint(tree), [signer]),
    refresh: async () => tree,
    consistencyProof: async (old, size) =>
      consistencySpans(old, size).map(({ from, to }) => merkleRoot(nodeSha256, hashes, from, to)),
  };
}

async function witnessOf(vkey = formatVkey(SIGNER.key)) {
  const witness = await startWitness(vkey);
  onTestFinished(witness.close);
  const submit = (log) => witnessAnchor(witness.url, witness.key, log).submit(log.checkpoint, signal);
  const post = (body) => fetch(`${witness.url}/add-checkpoint`, { method: "POST", body });
  return { ...witness, submit, post };
}

describe("the witness", () => {
  it.skipIf(withoutShared)("answers as litewitness did, and takes its cosignatures", async () => {
    const recorded = JSON.parse(readFileSync(join(SHARED, "vectors/notes/witness-exchange.json"), "utf8"));
    const witness = await witnessOf(recorded.logVkey);
    expect(recorded.exchanges).toHaveLength(9);
    for (const { name, request, status, contentType, response } of recorded.exchanges) {
      const answer = await witness.post(request);
      expect([name, answer.status, answer.headers.get("content-type")]).toEqual([name, status, contentType]);
      if (status !== 200) {
        expect(await answer.text()).toBe(response);
        continue;
      }
      const { checkpoint } = parseWitnessRequest(request);
      await acceptCosignature(checkpoint, await answer.text(), witness.key);
      await acceptCosignature(checkpoint, response, parseVkey(nodeSha256, recorded.witnessVkey));
    }
  });

  it("follows a growing log, and refuses a rewritten, a shorter and a parallel one", async () => {
    const witness = await witnessOf();
    await witness.submit(logOf("abc"));
    expect((await witness.submit(logOf("abcdefg"))).attestation.by).toBe("auditor.example/witness");
    for (const letters of ["aXcdefgh", "abcde", "abcdefX"]) {
      await expect(witness.submit(logOf(letters))).rejects.toMatchObject({ code: "fork" });
    }
    const conflict = readdirSync(witness.path).find((file) => file.endsWith(".conflict"));
    expect(readFileSync(join(witness.path, conflict), "utf8")).toContain(logOf("abcdefX").checkpoint);
    await witness.submit(logOf("abcdefgh"));
  });

  it("cosigns one of two forks that race", async () => {
    const witness = await witnessOf();
    await witness.submit(logOf("ab"));
    const requests = ["abc", "abX"].map((letters) => witnessRequest(logOf(letters), 2, logOf(letters).checkpoint));
    const answers = await Promise.all((await Promise.all(requests)).map(witness.post));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  });

  it("remembers when opened again, and does not start afresh from a damaged file", async () => {
    const witness = await witnessOf();
    await witness.submit(logOf("abc"));
    const reopened = await WitnessFolder.open(witness.path);
    const fork = `old 0\n\n${logOf("XYZW").checkpoint}`;
    expect(reopened.signer.key).toEqual(witness.key);
    expect(await cosignCheckpoint(reopened, fork, new Date())).toMatchObject({ status: 409, body: "3\n" });

    const file = readdirSync(witness.path).find((name) => name.endsWith(".checkpoint"));
    writeFileSync(join(witness.path, file), "");
    await expect(cosignCheckpoint(reopened, fork, new Date())).rejects.toThrow("is empty");
  });

  it("holds a log to its history under a new key, and no longer takes the old one", async () => {
    const witness = await witnessOf();
    const next = newSigner();
    await witness.submit(logOf("abc"));
    await expect(witness.submit(logOf("abcd", next))).rejects.toThrow("does not know this log's key");
    await witness.folder.follow(next.key);
    await expect(witness.submit(logOf("Xbcd", next))).rejects.toMatchObject({ code: "fork" });
    await expect(witness.submit(logOf("abcd"))).rejects.toMatchObject({ code: "refused" });
    await witness.submit(logOf("abcd", next));
  });

  it("refuses malformed and oversized requests, and a second process", async () => {
    const witness = await witnessOf();
    for (const body of [
      "",
      "old x\n\n",
      `old 01\n\n${logOf("a").checkpoint}`,
      `old 0\nAAAA\n\n${logOf("a").checkpoint}`,
    ]) {
      expect((await witness.post(body)).status).toBe(400);
    }
    expect((await witness.post("x".repeat(70_000))).status).toBe(413);
    onTestFinished(await witness.folder.lock());
    await expect(witness.folder.lock()).rejects.toThrow("Another witness");
  });
});

describe("a witness anchor", () => {
  it("takes a 409 that names no new size for a fork, and another's cosignature for nothing", async () => {
    const [witness, other] = [await witnessOf(), await witnessOf()];
    const log = logOf("abc");
    const conflicting = await listen(() => ({ status: 409, body: "conflict\n" }));
    onTestFinished(conflicting.close);
    const submit = (url) => witnessAnchor(url, witness.key, log).submit(log.checkpoint, signal);
    await expect(submit(conflicting.url)).rejects.toMatchObject({ code: "fork" });
    await expect(submit(other.url)).rejects.toMatchObject({ code: "invalid" });
  });
});
