import { createHmac } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { keyHmac } from "./hmac.ts";

test("gives the digest of RFC 4231, test case 2", () => {
  expect(keyHmac(Buffer.from("Jefe"))("what do ya want for nothing?")).toBe(
    "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843",
  );
});

test("gives what Node gives, for any text after any other", () => {
  const edges = fc.constantFrom("", "\ud800", "€".repeat(1024), "€".repeat(1025), "😀".repeat(512));
  const texts = fc.array(fc.oneof(fc.string({ unit: "binary", size: "medium" }), edges));
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 64, size: "max" }), texts, (key, some) => {
      expect(some.map(keyHmac(key))).toEqual(some.map((text) => createHmac("sha256", key).update(text).digest("hex")));
    }),
    { seed: 1 },
  );
});
