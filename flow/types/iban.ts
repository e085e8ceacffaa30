import { isValidIBAN } from "ibantools";

/** ISO 13616. */
export const LONGEST_IBAN = 34;

/** The electronic form: no spaces, upper case. */
export function normalIban(text: string): string | undefined {
  const compact = text.replace(/\s+/g, "");
  // Before upper-casing, which would turn some other letters into ASCII ones.
  if (!/^[A-Za-z]{2}\d{2}[A-Za-z\d]{11,30}$/.test(compact)) return undefined;
  const iban = compact.toUpperCase();
  return isValidIBAN(iban) ? iban : undefined;
}
