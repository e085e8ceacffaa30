import { describe, expect, it } from "vitest";
import { valuesAt } from "./fields.ts";
import { linksIn } from "./links.ts";
import { parseContent } from "./parse.ts";

describe("parseContent", () => {
  it("reads YAML into JSON's values only", () => {
    const yaml =
      "day: 2026-01-31\ncode: 007\nid: 12345678901234567890\nno: no\nn: -1.5\nok: true\nnone: null\ninf: .inf";
    expect(parseContent("yaml", yaml)).toEqual({
      ...{ day: "2026-01-31", code: "007", id: "12345678901234567890", no: "no", inf: ".inf" },
      ...{ n: -1.5, ok: true, none: null },
    });
  });

  it("leaves text, and what is already parsed, as it is", () => {
    expect(parseContent("text", "{")).toBe("{");
    expect(parseContent("json", { a: "1" })).toEqual({ a: "1" });
  });

  it("follows a few aliases, and refuses a bomb or a cycle", () => {
    expect(parseContent("yaml", "a: &x [1]\nb: *x")).toEqual({ a: [1], b: [1] });
    const levels = Array.from({ length: 40 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}, *a${at}]`);
    expect(parseContent("yaml", `a0: &a0 x\n${levels.join("\n")}`)).toBeUndefined();
    expect(parseContent("yaml", "&a [*a]")).toBeUndefined();
  });

  it.each(["json", "yaml"])("refuses %s that is broken or nests past 64", (format) => {
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    expect(parseContent(format, nested(64))).toBeDefined();
    for (const raw of [nested(65), nested(100_000), '{"a": ', ""]) expect(parseContent(format, raw)).toBeUndefined();
  });
});

it("finds fields through lists, and only a record's own", () => {
  const content = [{ a: { b: [1, 2] } }, { a: [{ b: 3 }] }, { a: null }, "b"];
  expect(valuesAt(content, "a.b")).toEqual([1, 2, 3]);
  expect(valuesAt(content, "constructor")).toEqual([]);
});

describe("linksIn", () => {
  it.each([
    ["See www.a.org, b.shop/x?y=1 and https://c.org.", ["www.a.org", "b.shop/x?y=1", "https://c.org"]],
    ["![x](https://a.org/p.png) <a href='//b.org'>", ["https://a.org/p.png", "//b.org"]],
    ["[x](javascript:go) mailto:a@b.org", ["mailto:a@b.org", "javascript:go"]],
    ["a.org?q=secret@b.org\n[x]: //3221225985", ["a.org?q=secret@b.org", "//3221225985"]],
    ["Site:a.org, _b.org_ and 192.0.2.1/x", ["a.org", "b.org", "192.0.2.1/x"]],
    ["www.unheard.oftld and app://open", ["www.unheard.oftld", "app://open"]],
    ["Mail john.do@a.org about notes.txt, e.g. at 10:30, for 1.50.", []],
  ])("%s", (text, links) => {
    expect(linksIn(text)).toEqual(links);
  });

  it.each([
    "https://a.org@evil.org",
    "https://a.org/x)https://evil.org",
    "xhttps://evil.org",
    "https://a.org,evil.org",
  ])("does not lose the second host of %s", (text) => {
    expect(linksIn(text).some((link) => link.includes("evil.org"))).toBe(true);
  });
});
