import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "../../ledger/format/canonical-json.ts";
import { difference } from "./difference.ts";

test.each([
  [{ a: 1, b: undefined }, { a: 1 }, undefined],
  [{ a: 1, b: undefined }, { a: 1, b: 2 }, ["b"]],
  [{ a: 1 }, { a: 1, constructor: 2 }, ["constructor"]],
  [{ a: { b: 1 } }, { a: { c: 1 } }, ["a", "b"]],
  [{ a: [1] }, { a: [1, 2] }, ["a", "1"]],
  [{ a: [] }, { a: {} }, ["a"]],
])("%j and %j differ at %j", (expected, recorded, path) => expect(difference(expected, recorded)).toEqual(path));

test("two values differ exactly when their canonical forms do", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(null, 0),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom("a", "b"), tie("value"), { noNullPrototype: true }),
    ),
  }));
  const agrees = (one, other) => !difference(one, other) === (canonicalJson(one) === canonicalJson(other));
  fc.assert(fc.property(value, value, agrees), { numRuns: 2000 });
});
