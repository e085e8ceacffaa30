import { expect, test } from "vitest";
import { textOfFile } from "./text.ts";

test("a file loses its byte-order mark, and one in another encoding is refused by name", () => {
  expect(textOfFile(Buffer.from("\uFEFFMüller"))).toBe("Müller");
  for (const bytes of [Buffer.from("Müller", "latin1"), Buffer.from("\uFEFFMiller", "utf16le")]) {
    expect(() => textOfFile(bytes, "list.csv")).toThrow("list.csv is not UTF-8 text");
  }
});
