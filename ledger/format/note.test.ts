import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { SHARED, withoutShared } from "../../e2e/shared.testing.ts";
import { fromBase64, fromBase64Url } from "./base64.ts";
import { parseCheckpoint } from "./checkpoint.ts";
import { formatNote, parseNote, verifyNote } from "./note.ts";
import { portableSha256 } from "./sha256.ts";
import { formatVkey, parseVkey } from "./vkey.ts";

describe.skipIf(withoutShared)("published notes", () => {
  const notes = () => JSON.parse(readFileSync(`${SHARED}vectors/notes/notes.json`, "utf8"));

  it("verify, and are written back byte for byte", () => {
    for (const { vkey, note } of notes()) {
      const key = parseVkey(portableSha256, vkey);
      expect(verifyNote(parseNote(note), [key])).toEqual([key]);
      expect([formatVkey(key), formatNote(parseNote(note))]).toEqual([vkey, note]);
    }
  });

  it("fail with a changed text or under another key", () => {
    const [first, second] = notes();
    const keys = [parseVkey(portableSha256, first.vkey)];
    expect(() => verifyNote(parseNote(`A${first.note}`), keys)).toThrow("does not match");
    expect(() => verifyNote(parseNote(second.note), keys)).toThrow("No trusted key");
    expect(() => parseVkey(portableSha256, `x${first.vkey}`)).toThrow("is not its key's");
  });
});

const malformed = expect.objectContaining({ code: "malformed" });

it.each(["", "text\n", "text\n\n", "text\n\n— a AAAAAAA=", "a\tb\n\n— a AAAAAAA=\n", "text\n\n- a AAAAAAA=\n"])(
  "refuses the note %j",
  (note) => expect(() => parseNote(note)).toThrow(malformed),
);

const root = Buffer.alloc(32).toString("base64");
it.each([`o\n01\n${root}\n`, `o\n-1\n${root}\n`, `\n1\n${root}\n`, `o\n1\n${root}`, "o\n1\nAAAA\n"])(
  "refuses the checkpoint %j",
  (text) => expect(() => parseCheckpoint(text)).toThrow(malformed),
);

it("reads base64 in one spelling only", () => {
  expect([fromBase64("+/8="), fromBase64Url("-_8")]).toEqual([Uint8Array.of(251, 255), Uint8Array.of(251, 255)]);
  for (const text of ["+/8", "+/9=", " +/8=", "-_8="]) expect(() => fromBase64(text)).toThrow(malformed);
  for (const text of ["-_8=", "+/8"]) expect(() => fromBase64Url(text)).toThrow(malformed);
});
