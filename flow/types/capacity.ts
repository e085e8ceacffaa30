import type { ValueType } from "./value-type.ts";

/** The bits that a choice among `count` values carries, rounded up. */
export function bitsFor(count: number | bigint): number {
  return count <= 1 ? 0 : (BigInt(count) - 1n).toString(2).length;
}

/** The bits that one value of the type can carry; undefined if there is no small bound. */
export function capacityInBits(type: ValueType): number | undefined {
  const count = countOf(type);
  return count === undefined ? undefined : bitsFor(count);
}

function countOf(type: ValueType): bigint | undefined {
  switch (type.kind) {
    case "Bool":
      return 2n;
    case "Enum":
      return BigInt(type.values.length);
    case "Int":
      return type.min === undefined || type.max === undefined ? undefined : BigInt(type.max) - BigInt(type.min) + 1n;
    case "Record": {
      let product = 1n;
      for (const field of type.fields) {
        const count = countOf(field.type);
        if (count === undefined || field.anyKey) return undefined;
        product *= field.optional ? count + 1n : count;
      }
      return product;
    }
    default:
      return undefined;
  }
}
