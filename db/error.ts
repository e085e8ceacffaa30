export type DatabaseErrorCode =
  /** Another process has the embedded database open. */
  | "locked"
  /** The embedded database has been moved to a server. */
  | "moved"
  /** The role lacks a right. */
  | "denied"
  /** A migration did not come to its end. */
  | "interrupted"
  | "unreachable"
  | "unsupported";

export class DatabaseError extends Error {
  override readonly name = "DatabaseError";
  readonly code: DatabaseErrorCode;

  constructor(code: DatabaseErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function isDatabaseError(error: unknown, code?: DatabaseErrorCode): error is DatabaseError {
  return error instanceof DatabaseError && (code === undefined || error.code === code);
}
