import { isRefusal } from "../flow/refusal.ts";
import { printable } from "../flow/wording.ts";
import type { Terminal } from "./terminal.ts";

export const EXIT = { done: 0, refused: 1, badInput: 2 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

const BAD_INPUT_CODES = new Set(["invalid", "limit", "not-found", "ENOENT", "EISDIR", "ENOTDIR"]);

/** Says what went wrong, without a stack unless it is a fault of ours, and gives the exit status for it. */
export function reportFailure(terminal: Terminal, error: unknown): ExitStatus {
  const code = error instanceof Error && "code" in error ? String(error.code) : undefined;
  const isExpected = isRefusal(error) || code !== undefined;
  const text = error instanceof Error ? (isExpected ? error.message : error.stack) : String(error);
  // A message can quote a line of the user's file.
  terminal.note(`flowledger: ${text}`.split("\n").map(printable).join("\n"));
  return code !== undefined && BAD_INPUT_CODES.has(code) ? EXIT.badInput : EXIT.refused;
}
