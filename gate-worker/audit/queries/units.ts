import Big from "big.js";

/** An amount has at most 8 digits after its point. */
const DECIMALS = 8;

/** An amount as a whole number of its smallest units. */
export function parseUnits(decimal: string): bigint {
  const [whole = "", fraction = ""] = decimal.split(".");
  return BigInt(whole + fraction.padEnd(DECIMALS, "0"));
}

/** With at least two decimals. */
export function formatUnits(units: bigint): string {
  const sum = Big(`${units}e-${DECIMALS}`);
  return sum.round(2).eq(sum) ? sum.toFixed(2) : sum.toFixed();
}
