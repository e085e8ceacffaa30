import { errorMessage } from "../../flow/wording.ts";

/** The gate refused, or gave no answer that can be used. Either way, it has allowed nothing. */
export class GateError extends Error {
  /** `unreachable`, `timeout`, `bad-reply`, or the `code` of the gate's problem, such as `forbidden`. */
  readonly code: string;
  readonly status: number | undefined;

  constructor(code: string, message: string, options: ErrorOptions & { readonly status?: number } = {}) {
    super(message, options);
    this.name = "GateError";
    this.code = code;
    this.status = options.status;
  }
}

/** The gate is down or overloaded, as opposed to refusing. Sending the same again later may work. */
export const isOutage = (error: unknown): boolean =>
  error instanceof GateError &&
  (["unreachable", "timeout"].includes(error.code) || error.status === 429 || (error.status ?? 0) >= 500);

/** For the developer: with the innermost cause, such as `connect ECONNREFUSED`. */
export function describeFailure(error: unknown): string {
  let inner = error;
  while (inner instanceof Error && inner.cause instanceof Error) inner = inner.cause;
  const detail = inner === error ? "" : ` (${errorMessage(inner) || Reflect.get(Object(inner), "code")})`;
  return errorMessage(error) + detail;
}
