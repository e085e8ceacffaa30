/** Why a command is refused. Unlike a block, a refusal writes nothing. */
export type RefusalCode = "invalid" | "unauthenticated" | "forbidden" | "not-found" | "conflict" | "limit";

export class Refusal extends Error {
  readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = "Refusal";
    this.code = code;
  }
}

export const isRefusal = (error: unknown): error is Refusal => error instanceof Refusal;
