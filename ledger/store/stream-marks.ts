import type { Leaf } from "../format/leaf.ts";

/**
 * The log is cut into stretches of this many events, and a stream's first event in each stretch has a mark. More marks
 * do no harm. The size is part of the stored format: the function `stream_tail` in the database has it too.
 */
export const STRETCH_EVENTS = 2 ** 16;

export const stretchAt = (index: number): number => Math.floor(index / STRETCH_EVENTS);

export interface NewestEvents {
  /** Of the stream's newest stored event, or of an earlier one. Undefined if there is none, or it is not known. */
  newestIndex(stream: string): number | undefined;
}

/** Those of a commit's leaves that need a mark. */
export function chooseMarked(leaves: readonly Leaf[], newest: NewestEvents | undefined): Leaf[] {
  const previous = new Map<string, number>();
  return leaves.filter(({ entry: { stream, seq, index } }) => {
    const before = seq === 0 ? undefined : (previous.get(stream) ?? newest?.newestIndex(stream));
    previous.set(stream, index);
    return before === undefined || stretchAt(before) !== stretchAt(index);
  });
}
