import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openPack } from "./open-pack.ts";
import { readLines, readText } from "./read-text.ts";
import { readZip } from "./read-zip.ts";
import { writeZip } from "./write-zip.ts";
import { zipOf } from "./zip.testing.ts";

const TEXT = Array.from({ length: 5000 }, (_, n) => `line ${n} ø\n`).join("");
const open = (zip: Uint8Array) => readZip(new Blob([zip]));
const renamed = (zip: Buffer, from: string, to: string) =>
  Buffer.from(zip.toString("latin1").replaceAll(from, to), "latin1");

describe("a pack's zip", () => {
  it("gives back what went in, also from under one folder", async () => {
    for (const folder of ["", "pack/"]) {
      const files = await open(await zipOf({ [`${folder}a`]: TEXT, [`${folder}b/c`]: "" }));
      expect([...files.keys()]).toEqual(["a", "b/c"]);
      const lines = [];
      for await (const page of readLines(files, "a", 20)) lines.push(...page);
      expect(`${lines.join("\n")}\n`).toBe(TEXT);
    }
  });

  it("is refused when it is empty, cut short, followed by other data, or no zip at all", async () => {
    const zip = await zipOf({ a: TEXT });
    for (const bytes of [
      Buffer.alloc(0),
      zip.subarray(0, -30),
      zip.subarray(50),
      Buffer.concat([zip, zip]),
      Buffer.from(TEXT),
    ]) {
      await expect(open(bytes)).rejects.toThrow("not a zip, or it is damaged");
    }
  });

  it("names the file whose bytes are damaged", async () => {
    const zip = await zipOf({ a: TEXT, b: "fine" });
    for (const at of [0, 2000]) {
      const damaged = Buffer.from(zip);
      damaged[at] ^= 1;
      const read = open(damaged).then((files) => readText(files, "a", 1e6));
      await expect(read).rejects.toMatchObject({ file: "a", message: expect.stringContaining("damaged") });
    }
  });

  it.each(["../escape", "/etc/evil", "a/../../b", "C:/escape", "..\\escape"])("refuses the path %s", async (path) => {
    const zip = renamed(await zipOf({ "123456789": "x" }), "123456789", path);
    await expect(open(zip)).rejects.toMatchObject({ file: path, message: "is a path outside the pack." });
  });

  it("refuses two files of one name", async () => {
    await expect(open(renamed(await zipOf({ first: "x", other: "y" }), "other", "first"))).rejects.toThrow("duplicate");
  });

  it("refuses a bomb unopened, and one that understates its size as it passes that", async () => {
    const zip = await zipOf({ bomb: Buffer.alloc(64 * 1024 * 1024) });
    await expect(open(zip)).rejects.toMatchObject({ file: "bomb", message: expect.stringContaining("zip bomb") });

    const understated = await open(renamed(zip, "\0\0\0\x04", "\0\x04\0\0"));
    expect(understated.get("bomb").bytes).toBe(1024);
    let inflated = 0;
    const inflate = async () => {
      for await (const chunk of understated.get("bomb").chunks()) inflated += chunk.length;
    };
    await expect(inflate()).rejects.toThrow("damaged");
    expect(inflated).toBeLessThanOrEqual(1024);
  });

  it("refuses a line without end, and bytes that are not text", async () => {
    const files = await open(await zipOf({ long: "x".repeat(1000), binary: Buffer.of(0xff) }));
    await expect(readLines(files, "long", 100)[Symbol.asyncIterator]().next()).rejects.toThrow("over the limit");
    await expect(readText(files, "binary", 100)).rejects.toThrow("not UTF-8");
  });

  it("is never finished when a file fails on the way in", async () => {
    async function* failing() {
      yield "start";
      throw new Error("the database went away");
    }
    async function* files() {
      yield { path: "a", chunks: failing() };
    }
    const ended = [];
    const sink = new WritableStream({
      close: () => void ended.push("closed"),
      abort: () => void ended.push("aborted"),
    });
    await expect(writeZip(files(), sink)).rejects.toThrow("went away");
    expect(ended).toEqual(["aborted"]);
  });
});

describe("a pack's folder", () => {
  it("is refused if it holds a link", async () => {
    const folder = mkdtempSync(join(tmpdir(), "flowledger-pack-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    mkdirSync(join(folder, "pack"));
    writeFileSync(join(folder, "outside"), "x");
    symlinkSync("../outside", join(folder, "pack/manifest"));
    await expect(openPack(join(folder, "pack"))).rejects.toMatchObject({ file: "manifest" });
  });
});
