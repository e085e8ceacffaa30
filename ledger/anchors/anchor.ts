import type { Attestation, Receipt } from "../format/receipt.ts";

/** A service outside the operator's reach that vouches for checkpoints. */
export interface Anchor {
  /** Gives a receipt only once it has verified. */
  submit(checkpoint: string, signal: AbortSignal): Promise<Anchored>;
}

export interface Anchored {
  readonly receipt: Receipt;
  readonly attestation: Attestation;
}

export type AnchorErrorCode =
  /** No answer, or one that says to try later. */
  | "unreachable"
  | "refused"
  /** An answer that does not verify. */
  | "invalid"
  /** A witness has seen a history that this log does not extend. */
  | "fork";

export class AnchorError extends Error {
  override readonly name = "AnchorError";
  readonly code: AnchorErrorCode;

  constructor(code: AnchorErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Runs the check of a service's answer, and reports its failure as the service's. */
export async function verified<Result>(check: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await check();
  } catch (cause) {
    throw new AnchorError("invalid", (cause as Error).message, { cause });
  }
}
