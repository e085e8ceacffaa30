import { expect, test } from "vitest";
import { runOperation } from "./operation.ts";

const ROWS = [{ iban: "DE89370400440532013000", name: "Nordwind" }];

test.each([
  [{ operation: "pick", path: [-1, "name"] }, [ROWS], "Nordwind"],
  [{ operation: "find", field: "iban" }, [ROWS, "de89 3704 0044 0532 0130 00"], ROWS[0]],
  [{ operation: "parse", as: "Int(1..9)" }, ["7"], 7],
  [{ operation: "parse", as: "Text" }, ["7"], "7"],
  [{ operation: "parse", as: "Json" }, ['{"a": [true]}'], { a: [true] }],
  [{ operation: "concat" }, ["Invoice ", 7], "Invoice 7"],
  [{ operation: "concat" }, [[1], [[2]]], [1, [2]]],
  [{ operation: "add" }, [0.1, 0.2], 0.3],
  [{ operation: "add" }, ["0.10 EUR", "0.20 EUR"], "0.30 EUR"],
  [{ operation: "multiply" }, [3, "1.10 EUR"], "3.30 EUR"],
  [{ operation: "compare", operator: "<" }, ["9.00 EUR", "10.00 EUR"], true],
  [{ operation: "compare", operator: ">=" }, ["2026-01-31", "2026-02-01"], false],
  [
    { operation: "compare", operator: "!=" },
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
    false,
  ],
  [{ operation: "or" }, [false, true], true],
  [{ operation: "length" }, ["é😀"], 2],
  [{ operation: "record", names: ["a"] }, [1], { a: 1 }],
])("%j on %j gives %j", (operation, operands, result) => {
  expect(runOperation(operation, operands)).toEqual(result);
});

test.each([
  [{ operation: "pick", path: ["constructor"] }, [{}]],
  [{ operation: "pick", path: ["length"] }, [[1]]],
  [{ operation: "find", field: "name" }, [ROWS, "Mallory"]],
  [{ operation: "parse", as: "Bool" }, ["Mallory"]],
  [{ operation: "add" }, ["1.00 EUR", "1.00 USD"]],
  [{ operation: "subtract" }, ["1.00 EUR", "2.00 EUR"]],
  [{ operation: "compare", operator: "<" }, ["1.00 EUR", "2.00 USD"]],
  [{ operation: "not" }, ["Mallory"]],
  [{ operation: "record", names: ["a", "a"] }, [1, 2]],
])("%j on %j is refused in words that hold no content", (operation, operands) => {
  expect(() => runOperation(operation, operands)).toThrow(`"${operation.operation}" does not apply to these operands.`);
});
