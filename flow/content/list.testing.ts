/** A valid German IBAN for each number. */
export function ibanFor(number) {
  const account = `37040044${String(number).padStart(10, "0")}`;
  return `DE${String(98n - (BigInt(`${account}131400`) % 97n)).padStart(2, "0")}${account}`;
}

export const supplierRow = (number) => `${ibanFor(number)},Lieferant Müller ${number},+49 30 ${1_000_000 + number}\n`;

/** The file of the catalog's `suppliers` list, with this many fictional rows. */
export const suppliersCsv = (count) =>
  `iban,name,phone\n${Array.from({ length: count }, (_, number) => supplierRow(number)).join("")}`;
