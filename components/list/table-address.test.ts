import { expect, test } from "vitest";
import { parseLayout } from "./table-address.ts";

test("a layout from a mistyped address keeps every column once, and no width out of bounds", () => {
  const columns = [{ id: "index", meta: { optional: true } }, { id: "time" }, { id: "tool" }];
  expect(
    parseLayout(columns, { shown: "gone", order: "tool gone tool", widths: "time.1 tool.99999 gone.90 x" }),
  ).toEqual({
    columnOrder: ["tool", "index", "time"],
    columnSizing: { time: 64, tool: 1200 },
    columnVisibility: { index: false, time: true, tool: true },
  });
});
