import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Untrusted } from "./untrusted.tsx";

const markupOf = (text) => renderToStaticMarkup(<Untrusted>{text}</Untrusted>);
const textOf = (text) => markupOf(text).replace(/<[^>]*>/g, "");

test("markup stays text, inside an element that isolates its direction", () => {
  expect(markupOf("<b>x</b>")).toMatch(/^<bdi[^>]*>&lt;b&gt;x&lt;\/b&gt;<\/bdi>$/);
});

test.each([
  ["invoice\u202Efdp.exe", "invoiceU+202Efdp.exe"],
  ["DE89\u200B3704", "DE89U+200B3704"],
  ["ok\u{E0070}\u{E0061}\u{E0079}\u{E0021}", "ok4 hidden characters"],
  ["a\u200B\nb\tc", "aU+200B\nb\tc"],
  ["Zoë ❤\uFE0F שלום", "Zoë ❤\uFE0F שלום"],
])("%j is shown as %j", (text, shown) => {
  expect(textOf(text)).toBe(shown);
});

test("a text with very many hidden characters names them all, in a bounded number of elements", () => {
  const text = "a\u200B".repeat(20_000);
  expect(markupOf(text).match(/<span/g)).toHaveLength(500);
  expect(textOf(text)).toBe("aU+200B".repeat(500) + "a⟦U+200B⟧".repeat(19_500));
});
