import { createCipheriv, hash } from "node:crypto";
import { expect, test } from "vitest";
import { withoutEvents } from "./blocks.ts";
import { createRowTokeniser, createTokeniser } from "./tokens.ts";

const key = Buffer.alloc(32, 7);
const keys = { secret: { derive: () => key } };

function cbcMac(text) {
  const bytes = Buffer.from(text);
  const fits = bytes.length === text.length && bytes.length < 48;
  const message = Buffer.concat(
    fits ? [Buffer.of(bytes.length), bytes] : [Buffer.of(255), hash("sha256", text, "buffer")],
    48,
  );
  const last = createCipheriv("aes-256-cbc", key, Buffer.alloc(16)).update(message).subarray(32, 47);
  return Array.from(last, (byte) => byte % 10).join("");
}

test("a token is the CBC-MAC of its key, alone or among others", () => {
  const texts = [
    "",
    "a",
    "a\0",
    "aé",
    "aũ",
    "ai",
    ...[15, 16, 46, 47, 48, 49, 5000].map((length) => "x".repeat(length)),
  ];
  const tokens = texts.map(cbcMac);
  expect(new Set(tokens).size).toBe(texts.length);
  expect(texts.map(createTokeniser(keys))).toEqual(tokens);
  expect(createRowTokeniser(keys)(texts, "12")).toBe(tokens.map((token) => `12${token}`).join());
});

test("a token that only erased events hold is never stored", () => {
  const row = (block, tokens, holders) => ({ block, level: "secret", tokens, holders });
  const rows = [row(0, "{7,8,9}", "{1,3,-2147483648}"), row(1, "{7}", "{1}"), row(2, "{7}", "{1}")];
  expect(withoutEvents(rows, [0, 31, 32])).toEqual([row(0, "{8}", "{2}"), rows[2]]);
});
