import fc from "fast-check";
import { expect, test } from "vitest";
import { join, LABELS, NEUTRAL, UNLABELLED } from "./label.ts";

const label = fc.constantFrom(...LABELS);
const forAll = (law) => fc.assert(fc.property(label, label, label, law), { seed: 12, numRuns: 5000 });

test("join is commutative", () => forAll((a, b) => join(a, b) === join(b, a)));
test("join is associative", () => forAll((a, b, c) => join(join(a, b), c) === join(a, join(b, c))));
test("join is idempotent", () => forAll((a) => join(a, a) === a));
test("trusted public is its identity", () => forAll((a) => join(a, NEUTRAL) === a));
test("what has no label absorbs every label", () => forAll((a) => join(a, UNLABELLED) === "untrusted secret"));

test("integrity joins by minimum, and confidentiality by maximum", () => {
  expect(join("trusted secret", "endorsed public")).toBe("endorsed secret");
  expect(join("endorsed internal", "untrusted confidential")).toBe("untrusted confidential");
  expect(join("trusted public", "trusted internal")).toBe("trusted internal");
});
