import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { SHARED, withoutShared } from "../../e2e/shared.testing.ts";
import { canonicalJson } from "../format/canonical-json.ts";
import { computeCommitment } from "../format/commitment.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { Preimage } from "./preimage.ts";

const SALT = new Uint8Array(32).fill(7);
const fastCanonicalJson = (value) => new Preimage(SALT, value).json();

describe.each([canonicalJson, fastCanonicalJson])("canonical JSON %#", (encode) => {
  it.skipIf(withoutShared)("passes the vectors of RFC 8785", () => {
    const names = readdirSync(`${SHARED}vectors/jcs/input`);
    const read = (side, name) => readFileSync(`${SHARED}vectors/jcs/${side}/${name}`, "utf8");
    expect(names).toHaveLength(6);
    for (const name of names) expect(encode(JSON.parse(read("input", name)))).toBe(read("output", name));
  });

  it("refuses what has no canonical form", () => {
    const cycle = {};
    cycle.self = cycle;
    for (const value of [undefined, [Number.NaN], { a: 1 / 0 }, "\udc00", { "\ud800": 1 }, { a: 1n }, cycle]) {
      expect(() => encode(value)).toThrow(expect.objectContaining({ code: "malformed" }));
    }
  });

  it("drops undefined members, and sorts keys as text", () => {
    expect(encode({ b: undefined, 10: [undefined, -0], 9: new Date(0) })).toBe(
      '{"10":[null,0],"9":"1970-01-01T00:00:00.000Z"}',
    );
  });
});

it("agrees with the library on any JSON value", () => {
  const wide = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 1 }), { minKeys: 10, maxKeys: 30 });
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue({ stringUnit: "binary" }), fc.jsonValue(), wide), (value) => {
      expect(fastCanonicalJson(value)).toBe(canonicalJson(value));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it("gives the commitment that a verifier computes, also past the end of its buffer", () => {
  const nearlyFull = (room) => Array.from({ length: (2 ** 16 - 32) / 4 - room }, () => "x");
  const values = [0, 1, 2, 30].flatMap((room) => [
    [...nearlyFull(room), 12345.678, { 'a"': true }],
    [...nearlyFull(room), "plain until é\n\u007f😀", "€".repeat(100_000)],
  ]);
  for (const value of [...values, { toJSON: "a member like any other" }]) {
    expect(new Preimage(SALT, value).sha256("base64url")).toBe(computeCommitment(nodeSha256, SALT, value));
  }
});
