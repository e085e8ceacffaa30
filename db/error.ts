export type DatabaseErrorCode =
  /** Another process has the embedded database open. */
  | "locked"
  /** The embedded database has been moved to a server. */
  | "moved"
  /** The role lacks a right. */
  | "denied"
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

/** Goes by name, because a bundler may hold its own copy of the class. */
export function isDatabaseError(error: unknown, code?: DatabaseErrorCode): error is DatabaseError {
  if (!(error instanceof Error) || error.name !== "DatabaseError") return false;
  return code === undefined || (error as DatabaseError).code === code;
}
