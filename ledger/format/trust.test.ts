import { ed25519 } from "@noble/curves/ed25519.js";
import { describe, expect, it } from "vitest";
import { followHandovers, formatHandover, openHandover } from "./handover.ts";
import { signNote } from "./note.ts";
import { portableSha256 as sha256 } from "./sha256.ts";
import { keysFor, quorumReach } from "./trust.ts";
import { formatTrust, parseTrust } from "./trust-file.ts";
import { ED25519, ED25519_COSIGNATURE, formatVkey, verifierKey } from "./vkey.ts";

function signerOf(name: string, seed: string, type = ED25519) {
  const key = verifierKey(sha256, name, type, ed25519.getPublicKey(sha256(seed)));
  return { key, vkey: formatVkey(key), sign: (message) => ed25519.sign(message, sha256(seed)) };
}
const [first, second, thief] = ["1", "2", "3"].map((seed) => signerOf("example.com/log", seed));
const [a, b, c] = ["a", "b", "c"].map((name) => signerOf(name, name, ED25519_COSIGNATURE).vkey);
const HEAD = `log ${first.vkey}\nwitness a ${a} https://a.example\nwitness b ${b}\nwitness c ${c}\n`;

describe("a trust file", () => {
  it("may be a verifier key alone, as Windows saves it too", () => {
    expect(parseTrust(sha256, `\uFEFF${first.vkey}\r\n\r\n`).logKeys).toEqual([{ key: first.key }]);
  });

  it("reaches as far as its quorum does", () => {
    const reach = (lines) =>
      quorumReach(parseTrust(sha256, HEAD + lines).quorum, ({ name }) => ({ a: 9, b: 5, c: 0 })[name]);
    expect(reach("group g 2 a b c\nquorum g")).toBe(5);
    expect(reach("group g all a b c\nquorum g")).toBe(0);
    expect(reach("# nested\ngroup g\tany b c\ngroup h all a g\nquorum h")).toBe(5);
    expect(reach("quorum a")).toBe(9);
  });

  it("reads back what it writes", () => {
    const lines = `retired ${second.vkey} 7\ngroup g any b c\ngroup h all a g\nquorum h\nauthority AAAA\nsigstore e30=\nanchor-key AQID\nwithin 30d`;
    const trust = parseTrust(sha256, HEAD + lines);
    expect(parseTrust(sha256, formatTrust(trust))).toEqual(trust);
  });

  it.each([
    ["", "no quorum line"],
    ["group g 4 a b c", "Line 5 of the trust file: A group needs"],
    ["group g 2 a a", "already a member"],
    ["quorum g", "not a witness or a group"],
    ["quorum a\nquorum b", "one quorum line"],
    [`witness d ${signerOf("d", "a", ED25519_COSIGNATURE).vkey}`, "already listed"],
    [`witness d ${second.vkey}`, "not the key of a witness"],
    ["witnes d", "A line starts with"],
    ["within soon", "not a duration"],
  ])("refuses %j", (lines, message) => {
    expect(() => parseTrust(sha256, HEAD + lines)).toThrow(message);
  });
});

describe("a key handover", () => {
  const handOver = (from, to, size, signer = from) =>
    openHandover(sha256, signNote(formatHandover({ from: from.key, to: to.key, size }), [signer]));

  it("passes trust on, and ends the old key's at its size", () => {
    const keys = followHandovers([{ key: first.key }], [handOver(first, second, 10)]);
    expect(keysFor(keys, 10)).toEqual([first.key, second.key]);
    expect(keysFor(keys, 11)).toEqual([second.key]);
  });

  it("is worth nothing from a stranger or from a retired key", () => {
    expect(() => handOver(first, thief, 10, thief)).toThrow("No trusted key");
    const keys = [{ key: first.key, retiredAt: 10 }, { key: second.key }];
    expect(followHandovers(keys, [handOver(first, thief, 5), handOver(thief, thief, 5)])).toEqual(keys);
  });
});
