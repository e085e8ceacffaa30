import { closest, distance } from "fastest-levenshtein";
import { Refusal } from "../refusal.ts";

/** Both count from 1. */
export interface TextPosition {
  readonly line: number;
  readonly column: number;
}

export interface Problem extends TextPosition {
  readonly message: string;
  readonly hint: string;
}

export class PolicyError extends Refusal {
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    const lines = problems.map(
      ({ line, column, message, hint }) => `Line ${line}, column ${column}: ${message} ${hint}`,
    );
    super("invalid", lines.join("\n"));
    this.problems = problems;
  }
}

export const isPolicyError = (error: unknown): error is PolicyError => error instanceof PolicyError;

/** Nobody reads more, and each hint costs a search. */
const MOST_PROBLEMS = 50;

/** Gathers a policy's problems, so that its author sees them together. */
export class Problems {
  readonly #found = new Map<string, Problem>();

  add({ line, column }: TextPosition, message: string, hint: string): undefined {
    this.#found.set(`${line}:${column}:${message}`, { line, column, message, hint });
    if (this.#found.size === MOST_PROBLEMS) this.throwIfAny();
  }

  throwIfAny(): void {
    if (this.#found.size === 0) return;
    throw new PolicyError([...this.#found.values()].sort((a, b) => a.line - b.line || a.column - b.column));
  }
}

/** A hint naming the candidate that `word` is a slip for, if there is one. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  const byFolded = new Map([...candidates].map((candidate) => [candidate.toLowerCase(), candidate]));
  if (byFolded.size === 0) return undefined;
  const nearest = closest(typed, [...byFolded.keys()]);
  const meant = byFolded.get(nearest);
  const isSlip = meant !== word && distance(typed, nearest) <= Math.min(3, Math.floor((word.length + 1) / 3));
  return isSlip ? `Did you mean \`${meant}\`?` : undefined;
}
