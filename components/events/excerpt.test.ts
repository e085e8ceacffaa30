import { expect, test } from "vitest";
import { excerptAround } from "./excerpt.ts";

test("a literal is found whatever its spaces and letter case", () => {
  expect(excerptAround("Pay to de89 3704 0044, today.", "DE8937040044")).toEqual({
    before: "Pay to ",
    found: "de89 3704 0044",
    after: ", today.",
  });
});

test("a literal is text, and never a pattern", () => {
  expect(excerptAround("see a-b.example/x?(y)[1]", "a-b.example/x?(y)[1]")?.before).toBe("see ");
  expect(excerptAround("axb", "a.b")).toBeUndefined();
  expect(excerptAround("anything", " ")).toBeUndefined();
});

test("a long source is cut around the literal, and says so", () => {
  const { before, after } = excerptAround(`${"x".repeat(5000)}needle${"y".repeat(5000)}`, "needle");
  expect([before, after]).toEqual([`…${"x".repeat(400)}`, `${"y".repeat(400)}…`]);
});
