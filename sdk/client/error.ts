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
