export type LedgerErrorCode =
  /** The database or the data folder failed or did not answer. A write that ends so may or may not have been committed. */
  | "unavailable"
  | "queue-full"
  /** What is stored is not what was committed. */
  | "tampered"
  | "leaf-too-large"
  | "idempotency-conflict"
  /** The key's life is over. Its request may have been carried out, and is not carried out again. */
  | "idempotency-expired"
  | "stream-ended"
  /** The log is shorter than, or differs from, one that was signed. */
  | "refuses-to-sign"
  | "closed"
  /** The key folder belongs to another log. */
  | "wrong-keys"
  /** An index, a size or a text that the log does not have. */
  | "not-found"
  /** Input that is not in the format that it should be in. */
  | "malformed"
  | "bad-signature";

export class LedgerError extends Error {
  override readonly name = "LedgerError";
  readonly code: LedgerErrorCode;
  /** The first event that is known to be affected. */
  readonly index: number | undefined;

  constructor(code: LedgerErrorCode, message: string, options: { index?: number; cause?: unknown } = {}) {
    super(message, options);
    this.code = code;
    this.index = options.index;
  }
}

export function isLedgerError(error: unknown, code?: LedgerErrorCode): error is LedgerError {
  return error instanceof LedgerError && (code === undefined || error.code === code);
}
