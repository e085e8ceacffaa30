import { spawnSync } from "node:child_process";
import { createPublicKey, generateKeyPairSync } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleFromJSON } from "@sigstore/bundle";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { SHARED, withoutShared } from "../../e2e/shared.testing.ts";
import { startAuthority } from "./authority.testing.ts";
import { checkSigstore } from "./check-sigstore.ts";
import { listen } from "./loopback.testing.ts";
import { startRekor, withoutCosign } from "./rekor.testing.ts";
import { rekorV2 } from "./rekor-v2.ts";
import { selectServices } from "./signing-config.ts";
import { sigstoreAnchor } from "./sigstore.ts";
import { toSpki } from "./spki.ts";

const CHECKPOINT = "example.com/log\n1\nLXEWQrcmsEQBYnyp+6wy9chTD7GQPMTbAiWHF5IaSIE=\n";
const { signal } = new AbortController();
const newKey = () => generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey;

describe("a Sigstore anchor", () => {
  const key = newKey();
  let authority;
  beforeAll(async () => {
    authority = await startAuthority();
  });
  afterAll(() => authority.close());

  async function rekorWith(version, stamped) {
    const rekor = await startRekor(version, stamped ? authority : undefined);
    onTestFinished(rekor.close);
    return { rekor, submit: () => sigstoreAnchor({ ...rekor, key }).submit(CHECKPOINT, signal) };
  }

  it.skipIf(withoutCosign).each([
    [1, false],
    [1, true],
    [2, true],
  ])("makes a bundle that cosign accepts (Rekor v%i, timestamp %s)", async (version, stamped) => {
    const { rekor, submit } = await rekorWith(version, stamped);
    const { receipt, attestation } = await submit();
    expect(attestation.by).toBe(rekor.url);
    const cosign = (checkpoint) => {
      const pem = createPublicKey(key).export({ type: "spki", format: "pem" });
      const files = { checkpoint, bundle: JSON.stringify(receipt.bundle), root: rekor.trustedRoot, pem };
      for (const [name, text] of Object.entries(files)) writeFileSync(join(authority.folder, name), text);
      const command = `verify-blob --bundle bundle --trusted-root root --key pem ${stamped ? "--use-signed-timestamps " : ""}checkpoint`;
      return spawnSync("cosign", command.split(" "), { cwd: authority.folder, encoding: "utf8" });
    };
    expect(cosign(CHECKPOINT)).toMatchObject({ status: 0, stderr: expect.stringContaining("Verified OK") });
    expect(cosign(CHECKPOINT.replace("\n1\n", "\n2\n")).status).toBe(1);
  });

  it("refuses an entry that names another key than the signer's", async () => {
    const { rekor, submit } = await rekorWith(2, true);
    rekor.state.rewrite = (entry) => {
      entry.spec.hashedRekordV002.signature.verifier.publicKey.rawBytes = toSpki(newKey());
      return entry;
    };
    await expect(submit()).rejects.toThrow("names another key");
  });

  it("refuses a log that the trusted root does not name", async () => {
    const [{ rekor }, { rekor: other }] = [await rekorWith(1, false), await rekorWith(1, false)];
    const anchor = sigstoreAnchor({ signingConfig: rekor.signingConfig, trustedRoot: other.trustedRoot, key });
    await expect(anchor.submit(CHECKPOINT, signal)).rejects.toMatchObject({ code: "invalid" });
  });

  it("has no default host, and wants a clock for Rekor v2", () => {
    const log = (url, majorApiVersion) => ({ rekorTlogUrls: [{ url, majorApiVersion }] });
    expect(() => selectServices({}, new Date())).toThrow("names no Rekor log");
    expect(() => selectServices(log("", 1), new Date())).toThrow("not an HTTP address");
    expect(() => selectServices(log("http://127.0.0.1", 2), new Date())).toThrow("tells no time");
  });
});

describe.skipIf(withoutShared)("the Sigstore vectors", () => {
  const read = (...paths) => {
    const found = paths.map((path) => join(SHARED, "vectors/sigstore", path)).find(existsSync);
    return readFileSync(found, "utf8");
  };
  const load = (folder) => ({
    receipt: {
      kind: "sigstore",
      checkpoint: read(`${folder}/artifact`, "a.txt"),
      bundle: JSON.parse(read(`${folder}/bundle.sigstore.json`)),
      key: read(`${folder}/key.pub`).replace(/-----[^-]+-----|\s/g, ""),
    },
    root: read(`${folder}/trusted_root.json`, "trusted_root.json"),
  });

  it.each(["local-rekor2-own-key", "managed-key-happy-path", "managed-key-and-trusted-root"])(
    "accepts %s, but not for other data or another key",
    (folder) => {
      const { receipt, root } = load(folder);
      expect(checkSigstore(receipt, root).time.getUTCFullYear()).toBeGreaterThanOrEqual(2025);
      expect(() => checkSigstore({ ...receipt, checkpoint: "other" }, root)).toThrow("does not verify");
      expect(() => checkSigstore({ ...receipt, key: toSpki(newKey()) }, root)).toThrow("does not verify");
    },
  );

  it("refuses managed-key-wrong-key_fail", () => {
    const { receipt, root } = load("managed-key-wrong-key_fail");
    expect(() => checkSigstore(receipt, root)).toThrow("does not verify");
  });

  it("asks Rekor v2 for what a real one logged, and reads its reply", async () => {
    const { bundle: json } = load("local-rekor2-own-key").receipt;
    const [entry] = json.verificationMaterial.tlogEntries;
    const server = await listen(() => ({ status: 201, body: JSON.stringify(entry) }));
    onTestFinished(server.close);
    const bundle = bundleFromJSON(json);

    const material = await rekorV2(`${server.url}/`, signal).testify(
      bundle.content,
      read("local-rekor2-own-key/key.pub"),
    );

    const { data, signature } = JSON.parse(atob(entry.canonicalizedBody)).spec.hashedRekordV002;
    expect(server.requests[0].path).toBe("/api/v2/log/entries");
    expect(JSON.parse(server.requests[0].body)).toEqual({
      hashedRekordRequestV002: { digest: data.digest, signature },
    });
    expect(material.tlogEntries).toEqual(bundle.verificationMaterial.tlogEntries);
  });

  it("picks from a published signing config the log that is valid at the time", () => {
    const config = JSON.parse(read("signing_config_rekor_v2.v0.2.json"));
    const versions = (day) => selectServices(config, new Date(day)).logs.map((log) => log.majorApiVersion);
    expect([versions("2025-08-01"), versions("2026-08-01")]).toEqual([[1], [2]]);
  });
});
