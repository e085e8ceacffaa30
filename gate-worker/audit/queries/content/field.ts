import type { Bitmap } from "../../../worker/index.ts";
import type { Scope } from "../scope.ts";

/** What a filter on content says of some rows. Each is in one of these at most, and the others do not match. */
export interface Judgement {
  readonly matching: Bitmap;
  /** They might match, but what would tell is above the reader's clearance, or is gone. */
  readonly hidden: Bitmap;
  readonly erased: Bitmap;
}

/** Something in the vault that rows can be filtered and sorted by. */
export interface ContentField {
  readonly title: string;
  /** Each term must hold by itself, as the two ends of a range do. For other fields, any value of any term will do. */
  readonly isRange?: boolean;
  /** Which rows have any of these values, as they were typed. */
  judge(scope: Scope, rows: Bitmap, values: readonly string[]): Promise<Judgement>;
  /** The rows whose value the reader may see, by that value and then newest first. They can be gone through more than once. */
  order(scope: Scope, rows: Bitmap, direction: 1 | -1): Promise<Iterable<number>>;
  /** Values for the query bar to complete. */
  offer?(scope: Scope, rows: Bitmap): Promise<string[]>;
}

/** Letter case must be folded first. A `*` at either end stands for any text. */
export function matchAny(patterns: readonly string[]): (text: string) => boolean {
  const tests = patterns.map((pattern): ((text: string) => boolean) => {
    const [isOpenBefore, isOpenAfter] = [pattern.startsWith("*"), pattern.endsWith("*")];
    const part = pattern.replaceAll(/^\*|\*$/g, "");
    if (isOpenBefore) return (text) => (isOpenAfter ? text.includes(part) : text.endsWith(part));
    return isOpenAfter ? (text) => text.startsWith(part) : (text) => text === part;
  });
  return (text) => tests.some((test) => test(text));
}
