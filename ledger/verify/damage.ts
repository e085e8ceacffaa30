export type DamageCause =
  | "edited"
  | "removed"
  | "reordered"
  | "appended"
  | "tail-removed"
  /** Every event is one that the log wrote, but together they are not what was signed. */
  | "rewritten"
  | "head"
  | "tree"
  | "mark"
  | "content"
  | "text"
  | "checkpoint";

export interface Damage {
  readonly cause: DamageCause;
  /** The first event that is affected, where there is one that can be named. */
  readonly index: number | undefined;
  /** Says it all in plain words, the index included. */
  readonly message: string;
}

export function damage(cause: DamageCause, index: number | undefined, message: string): Damage {
  return { cause, index, message };
}
