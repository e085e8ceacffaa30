import { isValidIBAN } from "ibantools";

/** ISO 13616. */
export const LONGEST_IBAN = 34;

/** A decision reads its IBAN several times, and the check digits cost a twentieth of the whole. */
let lastValid: string | undefined;

/** The electronic form: no spaces, upper case. */
export function normalIban(text: string): string | undefined {
  if (text === lastValid) return text;
  const compact = text.replace(/\s+/g, "");
  // Before upper-casing, which would turn some other letters into ASCII ones.
  if (!/^[A-Za-z]{2}\d{2}[A-Za-z\d]{11,30}$/.test(compact)) return undefined;
  const iban = compact.toUpperCase();
  if (iban !== lastValid && !isValidIBAN(iban)) return undefined;
  lastValid = iban;
  return iban;
}
