import type { Head } from "../../ledger/log.ts";

/** What the background process is started with. The database's URL, which may hold a password, is in its environment. */
export interface Settings {
  readonly folder: string;
  readonly publicUrl: string;
  /** Where the gate's process listens. */
  readonly origin: string;
}

/** The background process listens on loopback, and answers only requests that carry its token. */
export interface Door {
  readonly port: number;
  readonly token: string;
}

export const TOKEN_HEADER = "x-flowledger-token";
export const CLIENT_HEADER = "x-flowledger-client";

/** How often the background process says that its thread is not stuck. */
export const PULSE_MS = 5000;

export interface Failure {
  readonly code: string | undefined;
  readonly message: string;
}

export type Question = { readonly kind: "turn"; readonly ms: number } | { readonly kind: "checkpoint" };

export interface Answers {
  readonly turn: Head;
  readonly checkpoint: string;
}

export type ToGate =
  | (Question & { readonly id: number })
  | { readonly kind: "end-turn"; readonly id: number }
  | { readonly kind: "ready"; readonly door: Door }
  | { readonly kind: "pulse"; readonly memory: number }
  | { readonly kind: "failed"; readonly failure: Failure };

export type ToBackground =
  | { readonly kind: "answer"; readonly id: number; readonly answer: Answers[keyof Answers] }
  | { readonly kind: "refusal"; readonly id: number; readonly failure: Failure }
  | { readonly kind: "load"; readonly isBusy: boolean }
  | { readonly kind: "stop" };

export function encodeFailure(error: unknown): Failure {
  const { code, message } = error as NodeJS.ErrnoException;
  return { code, message };
}
